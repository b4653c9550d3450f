#include "bench/cases/data_files/npy.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "bench/cases/data_files/convert.hpp"
#include "bench/tests/support/memory_file.hpp"

namespace rowbench::suite::test {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

std::string npy(const std::string& header, const std::string& data, char version = 1) {
  const std::string length = static_cast<char>(header.size()) + std::string(version == 1 ? 1 : 3, '\0');
  return std::string(npy_magic) + version + '\0' + length + header + data;
}

std::string header(const std::string& descr, const std::string& shape, const std::string& fortran = "False") {
  return "{'descr': '" + descr + "', 'fortran_order': " + fortran + ", 'shape': " + shape + ", }\n";
}

std::vector<double> pair_of(const std::string& descr, const std::string& data) {
  return values_of(read_contents(npy(header(descr, "(2,)"), data)).values);
}

TEST(Npy, ReadsEachVersion) {
  for (const char version : {'\1', '\2', '\3'}) {
    const FileTensor tensor = read_contents(npy(header("<i2", "(1, 2)"), "\1\0\xff\xff"s, version));
    EXPECT_THAT(tensor.dimensions, ElementsAre(1, 2));
    EXPECT_EQ(tensor.values.type(), Type::i16);
    EXPECT_THAT(values_of(tensor.values), ElementsAre(1, -1));
  }
}

TEST(Npy, ReadsBothByteOrders) {
  EXPECT_THAT(pair_of("<u2", "\1\2\3\4"), ElementsAre(0x201, 0x403));
  EXPECT_THAT(pair_of(">u2", "\1\2\3\4"), ElementsAre(0x102, 0x304));
  EXPECT_THAT(pair_of(">f4", "\x3f\x80\0\0\xc0\x20\0\0"s), ElementsAre(1, -2.5));
}

TEST(Npy, ReadsBothShortFloats) {
  EXPECT_THAT(pair_of("<f2", "\0\x3c\0\xc1"s), ElementsAre(1, -2.5));
  EXPECT_THAT(pair_of("<V2", "\x80\x3f\x20\xc0"), ElementsAre(1, -2.5));
}

TEST(Npy, WidensBytesAndBooleans) {
  EXPECT_THAT(pair_of("|i1", "\x80\x7f"), ElementsAre(-128, 127));
  EXPECT_THAT(pair_of("|u1", "\x80\xff"), ElementsAre(128, 255));
  EXPECT_THAT(pair_of("|b1", "\0\2"s), ElementsAre(0, 1));
}

TEST(Npy, PutsFortranOrderIntoRows) {
  const FileTensor tensor =
      read_contents(npy(header("|u1", "(2, 1, 3, 2)", "True"), "\0\6\2\10\4\12\1\7\3\11\5\13"s));
  EXPECT_THAT(values_of(tensor.values), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
}

TEST(Npy, ReadsScalarsAndEmptyArrays) {
  EXPECT_THAT(values_of(read_contents(npy(header("|u1", "()"), "\7")).values), ElementsAre(7));
  EXPECT_THAT(values_of(read_contents(npy(header(">f8", "(3, 0)", "True"), "")).values), IsEmpty());
}

TEST(Npy, ReadsTheHeadersOfOtherWriters) {
  const std::string terse = R"({"shape":(1L,2L),"fortran_order":False,"descr":"u1"})";
  EXPECT_THAT(read_contents(npy(terse, "ab")).dimensions, ElementsAre(1, 2));
}

TEST(Npy, NamesWhatIsWrong) {
  const std::vector<std::pair<std::string, std::string>> files{
      {npy(header("<c16", "(1,)"), ""), "complex numbers ('<c16')"},
      {npy(header("|O", "(1,)"), ""), "Python objects"},
      {npy(header("<U3", "(1,)"), ""), "strings"},
      {npy(header("<f16", "(1,)"), ""), "an unsupported type"},
      {npy(header("", "(1,)"), ""), "an unsupported type"},
      {npy("{'descr': [('x', '<f4')]}", ""), "named fields"},
      {npy("{'descr': '<f4', 'shape': ()}", ""), "lacks 'fortran_order'"},
      {npy("{'colour': 1}", ""), "unknown key 'colour'"},
      {npy("{'descr", ""), "expected a string"},
      {npy(header("<f4", "(-1,)"), ""), "expected a length"},
      {npy(header("<f4", "(1,)", "0"), ""), "expected True or False"},
      {npy(header("<f4", "(1,)"), "abcd", 4), "version is 4.0"},
      {npy(header("<f4", "(1,)"), "abcde"), "goes on after the 4 bytes"},
      {npy(header("<f4", "(1000000, 1000000)"), "abcd"), "truncated: the shape (1000000, 1000000)"},
      {npy(header("<f4", "(4294967296, 4294967296)"), ""), "larger than any memory"},
      {npy(header("<f4", "(0, 4294967296, 4294967296)"), ""), "larger than any memory"},
      {std::string(npy_magic) + "\2\0\xff\xff\xff\xff"s, "claims a header of 4294967295 bytes"},
      {"", "it is empty"},
      {"PK\3\4", ".npz"},
      {"1,2,3\n4,5,6\n", "it begins with '1,2,3'"}};
  for (const auto& [contents, cause] : files) {
    EXPECT_THAT(complaint_about(contents), AllOf(StartsWith("/proc/self/fd/"), HasSubstr(cause)));
  }
}

TEST(Npy, RefusesAFileCutAtAnyPoint) {
  const std::string plain = npy_bytes({{2, 2}, Array(Type::f32, {1, 2, 3, 4})});
  for (const std::string& whole : {plain, gzip(plain)}) {
    EXPECT_THAT(values_of(read_contents(whole).values), ElementsAre(1, 2, 3, 4));
    for (std::size_t length = npy_magic.size(); length < whole.size(); ++length) {
      EXPECT_THAT(complaint_about(whole.substr(0, length)), HasSubstr("truncated")) << length;
    }
  }
}

TEST(Npy, NoticesDamageToGzipData) {
  std::string packed = gzip(npy_bytes({{1}, Array(Type::f32, std::vector{1.0})}));
  packed[packed.size() - 5] ^= 1;  // In the checksum.
  EXPECT_THAT(complaint_about(packed), HasSubstr("corrupt"));
}

TEST(Npy, WritesAnAlignedFileThatItReadsBack) {
  AllTypes::for_each([](auto tag) {
    const Type type = type_of(tag);
    const std::string bytes = npy_bytes({{3, 1}, Array(type, {1, 2, 96})});
    const FileTensor back = read_contents(bytes);
    EXPECT_EQ(back.values.type(), type == Type::bf16 ? Type::f32 : type);
    EXPECT_THAT(back.dimensions, ElementsAre(3, 1));
    EXPECT_THAT(values_of(back.values), ElementsAre(1, 2, 96));
    EXPECT_EQ((bytes.size() - back.values.bytes().size()) % 64, 0);
  });
}

TEST(Conversion, RoundsFloatsAndChangesNothingElse) {
  const auto convert = [](Type from, double value, Type to) {
    return values_of(converted({{2, 1}, Array(from, {0, value})}, to)).back();
  };
  EXPECT_EQ(convert(Type::f64, 0.1, Type::f32), 0.1F);
  EXPECT_EQ(convert(Type::f64, INFINITY, Type::f16), INFINITY);
  EXPECT_EQ(convert(Type::f64, -0x1p63, Type::i64), -0x1p63);
  EXPECT_EQ(convert(Type::i64, 65535, Type::u16), 65535);

  EXPECT_EQ(complaint_of([&] { convert(Type::f64, 2.5, Type::i32); }),
            "i32 cannot hold the 2.5 at index (1, 0)");
  const std::vector<std::tuple<Type, double, Type>> losses{
      {Type::f64, 0x1p63, Type::i64}, {Type::f32, NAN, Type::i32}, {Type::f64, 1e39, Type::f32},
      {Type::i32, 65520, Type::f16},  {Type::i32, -1, Type::u64},  {Type::u16, 32768, Type::i16}};
  for (const auto& loss : losses) {
    EXPECT_THAT(complaint_of([&] { std::apply(convert, loss); }), HasSubstr("cannot hold"));
  }
}

}  // namespace
}  // namespace rowbench::suite::test
