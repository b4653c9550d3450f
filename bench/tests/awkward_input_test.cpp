// Patterns, files and names that could hang the program, crash it, or harm what it writes to.
#include <gmock/gmock.h>

#include "bench/cases/data_files/byte_stream.hpp"
#include "bench/cases/data_files/npy.hpp"
#include "bench/report/json.hpp"
#include "bench/tests/support/memory_file.hpp"
#include "bench/tests/support/program.hpp"
#include "bench/util/files.hpp"
#include "bench/util/regex.hpp"

namespace rowbench::suite::test {
namespace {

using testing::AllOf, testing::ElementsAre, testing::HasSubstr, testing::Not;

const std::string case_name = "transform_reduce/sum_of_squares/f32/1000000x32/tuned";
const std::string one_by_two = "%%MatrixMarket matrix array integer general\n1 2\n3\n4\n";

std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

TEST(NameFilter, KeepsTheWholeSyntax) {
  for (const char* pattern :
       {"", "f32", "^(?!scan).*/tuned$", R"((0)\1{5}x\d+\b)", "(?=.*sum)[(|t]ran", ".*.*.*d$"})
    EXPECT_TRUE(Regex(pattern).find(case_name)) << pattern;
  for (const char* pattern : {"f64", "^(?!transform)", R"(\bsum\b)", ".*.*.*z"})
    EXPECT_FALSE(Regex(pattern).find(case_name)) << pattern;
  EXPECT_TRUE(
      Regex("^(?:" + repeated("scan/inclusive_sum/f32/1x1/tuned|", 800) + case_name + ")$").find(case_name));
}

TEST(NameFilter, AnswersOrRefusesWhatCouldHangOrOverflowTheStack) {
  const auto complaint = [](const std::string& pattern) {
    return complaint_of([&] { Regex(pattern).find(case_name); });
  };
  for (const char* pattern : {R"((\w+/?)+/tunde)", R"((?=(\w+/?)+/tunde))"})
    EXPECT_THAT(complaint(pattern), HasSubstr("backtracks too much")) << pattern;
  EXPECT_FALSE(Regex(repeated("(|)", 60) + "z").find(case_name));
  EXPECT_FALSE(Regex(".*z").find(std::string(1 << 20, 'a')));
  for (const char* piece : {"(", "([)]", R"((\))"})
    EXPECT_THAT(complaint(repeated(piece, 30'000)), HasSubstr("too deeply nested")) << piece;
  for (const std::string& pattern : {repeated("a(|)", 30'000), std::string("(){30000}z")})
    EXPECT_THAT(complaint(pattern), HasSubstr("too large"));
  EXPECT_THAT(complaint("a)"), HasSubstr("not a regular expression that can be used: unmatched closing"));
}

TEST(Filler, InATextFileIsLimited) {
  const std::string matrix = gzip(one_by_two), blank = gzip(repeated(std::string(1023, ' ') + '\n', 1024));
  EXPECT_THAT(values_of(read_contents(matrix + repeated(blank, 31)).values), ElementsAre(3, 4));
  for (const std::string& mebibyte : {blank, gzip(repeated(std::string(1023, '%') + '\n', 1024))})
    EXPECT_THAT(complaint_about(matrix + repeated(mebibyte, 33)), HasSubstr("over 32 MiB of blank lines"));
}

TEST(Filler, InAReportIsLimited) {
  const std::string zeros = repeated(repeated("0,", 1000), json_value_limit / 1000);
  EXPECT_THAT(complaint_of([&] { JsonNode::parse(R"({"benchmarks":[)" + zeros + "0]}"); }),
              HasSubstr("limit of 10000000 values"));
  EXPECT_EQ(complaint_of([&] { JsonNode::parse(R"({"note":")" + zeros + R"("})"); }), "no complaint");
}

TEST(OtherFormats, AreNamed) {
  EXPECT_THAT(complaint_about(std::string("\x08\0\0\0\0\0\0\0", 8) + R"({"x":{}})"),
              HasSubstr("safetensors"));
  const JsonNode nvbench =
      JsonNode::parse(R"({"devices": [], "benchmarks": [{"name": "copy", "states": []}]})");
  EXPECT_THAT(complaint_of([&] { report_from_plain_file(nvbench); }), HasSubstr("nvbench"));
}

TEST(Bfloat16, IsReadByItsName) {
  const std::string header = "{'descr': 'bfloat16', 'fortran_order': False, 'shape': (2,)}\n";
  const FileTensor tensor =
      read_contents(std::string(npy_magic) + std::string{1, 0, static_cast<char>(header.size()), 0} + header +
                    "\x80\x3f\x20\xc0");
  EXPECT_EQ(tensor.values.type(), Type::bf16);
  EXPECT_THAT(values_of(tensor.values), ElementsAre(1, -2.5));
}

class AwkwardPaths : public testing::Test, public Sandbox {
 protected:
  void SetUp() override { write("a.mtx", one_by_two); }
  Finished apply_to(const std::string& output) const {
    return rowbench("apply scan --impl host --input a.mtx --output " + output);
  }
};

TEST_F(AwkwardPaths, AnOutputsExtensionMustBeItsFormat) {
  for (const char* name : {"y.csv", "y.npz", "y.txt.gz"}) {
    EXPECT_THAT(apply_to(name).err, HasSubstr("name it .npy or .mtx"));
    EXPECT_FALSE(std::filesystem::exists(path(name)));
  }
  for (const char* name : {"y", "y.gz", "v1.2/y.npy.gz"}) EXPECT_EQ(apply_to(name).exit_code, 0) << name;
}

TEST_F(AwkwardPaths, LinksAreWrittenThroughAndPipesRefused) {
  ASSERT_EQ(shell("mkdir d; ln -s target d/link; ln -s sums d/out; ln -s loop loop; mkfifo pipe").exit_code,
            0);
  for (const char* contents : {"while the link dangles", "once it does not"}) {
    write("d/link", contents);
    EXPECT_EQ(read("d/target"), contents);
  }
  remove_stale(path("d/link"));
  EXPECT_TRUE(std::filesystem::is_symlink(path("d/link")));
  EXPECT_FALSE(std::filesystem::exists(path("d/target")));
  EXPECT_EQ(apply_to("d/out").exit_code, 0);
  EXPECT_THAT(values_of(read_contents(read("d/sums")).values), ElementsAre(3, 7));

  EXPECT_THAT(complaint_of([&] { write("loop", ""); }), HasSubstr("symbolic links"));
  EXPECT_THAT(rowbench("check --cpu-only --shape 1x1 --junit pipe").err,
              HasSubstr("cannot write pipe: it is not a file"));
  EXPECT_TRUE(std::filesystem::is_fifo(path("pipe")));
}

TEST_F(AwkwardPaths, NamesReachTheTerminalAndJunitAsText) {
  const std::string name = "a\x1b[2J\xff.mtx";
  const auto is_escaped = AllOf(HasSubstr(R"(a\x1b[2J\xff.mtx)"), Not(HasSubstr("\x1b")));
  EXPECT_THAT(rowbench("list --input '" + name + "'").err, is_escaped);
  EXPECT_THAT(rowbench("list '--" + name + "'").err, is_escaped);
  write(name, one_by_two);
  EXPECT_THAT(faulty("check --cpu-only --impl crashes --type i32 --junit j.xml --input '" + name + "'").out,
              is_escaped);
  EXPECT_THAT(read("j.xml"), AllOf(HasSubstr(R"(\xff.mtx)"), Not(HasSubstr("\xff"))));
}

}  // namespace
}  // namespace rowbench::suite::test
