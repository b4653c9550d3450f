#include "bench/cases/data_files/matrix_market.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "bench/cases/data_files/numbers.hpp"
#include "bench/cases/data_files/sparse.hpp"
#include "bench/tests/support/memory_file.hpp"

namespace rowbench::suite::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string file(const std::string& kind, const std::string& body) {
  return "%%MatrixMarket matrix " + kind + "\n" + body;
}

const std::string real = "coordinate real general";

/// "1,2=0.5 2,1=3", counted from 1.
std::string entries_in(const std::string& contents) {
  const FileTensor matrix = as_sparse(read_contents(contents));
  const std::vector<double> values = values_of(matrix.values);
  std::string text;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto [row, column] = matrix.positions->at(i);
    text += fmt::format("{}{},{}={}", i == 0 ? "" : " ", row + 1, column + 1, values[i]);
  }
  return text;
}

TEST(MatrixMarket, SortsEntriesSumsRepeatsAndKeepsZeros) {
  EXPECT_EQ(entries_in(file(real, "2 3 6\n2 1 4\n1 3 0\n1 1 1.5\n2 1 -4\n1 1 1\n2 3 -inf\n")),
            "1,1=2.5 1,3=0 2,1=0 2,3=-inf");
}

TEST(MatrixMarket, WritesOutEachSymmetry) {
  EXPECT_EQ(entries_in(file("coordinate integer symmetric", "2 2 2\n1 1 5\n2 1 7\n")), "1,1=5 1,2=7 2,1=7");
  EXPECT_EQ(entries_in(file("coordinate real skew-symmetric", "2 2 1\n1 2 7\n")), "1,2=7 2,1=-7");
  EXPECT_EQ(entries_in(file("coordinate pattern symmetric", "2 2 1\n2 1\n")), "1,2=1 2,1=1");
  EXPECT_EQ(entries_in(file("array real symmetric", "2 2\n1\n2\n3\n")), "1,1=1 1,2=2 2,1=2 2,2=3");
  EXPECT_THAT(values_of(read_contents(file("array integer skew-symmetric", "3 3\n1\n2\n3\n")).values),
              ElementsAre(0, -1, -2, 1, 0, -3, 2, 3, 0));
}

TEST(MatrixMarket, ReadsAnArrayColumnByColumn) {
  const FileTensor matrix = read_contents(file("array real general", "2 3\n1\n4\n2\n5\n3\n6\n"));
  EXPECT_FALSE(matrix.sparse());
  EXPECT_THAT(values_of(matrix.values), ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST(MatrixMarket, ReadsTheSameMatrixHoweverItWasSaved) {
  for (const std::string& contents : std::vector<std::string>{
           "%%matrixmarket MATRIX Coordinate REAL General\n2 2 2\n1 2 .5\n2 1 3",
           "\xef\xbb\xbf%%MatrixMarket matrix coordinate real general\r\n2 2 2\r\n1 2 .5\r\n2 1 3\r\n",
           "\n%MatrixMarket\tmatrix coordinate double general \r2 2 2\r1 2 .5\r2 1 3\r",
           file(real, "% 9 9 9\n\n  2\t2  2 \n\n\t1 2 5D-1 % half\n%\n 2 1 +3.\n\n% end"),
           file(real, "%" + std::string(200'000, '-') + "\n2 2 2\n1.0 2e+00 0.5\n02 +1 3\n"),
           gzip(file(real, "2 2 2\n1 2 .")) + gzip("5\n2 1 3\n")}) {
    EXPECT_EQ(entries_in(contents), "1,2=0.5 2,1=3") << contents.substr(0, 99);
  }
}

TEST(MatrixMarket, CountsLinesWhereverAReadEnds) {
  for (const char* padding : {"", " "}) {  // One of the two splits a CRLF.
    std::string body = padding;
    for (int line = 0; line < 100'000; ++line) body += "\r\n";
    EXPECT_THAT(complaint_about(file(real, body + "x 1 1")), HasSubstr("line 100002: 'x' is not a number"));
  }
}

TEST(MatrixMarket, ReadsNumbersAsCAndFortranPrintThem) {
  const std::map<std::string, double> numbers{
      {"-.5", -0.5},           {"1.5D+2", 150},    {"1d3", 1000},           {"0.1+101", 1e100}, {"1e-999", 0},
      {"-0.25-100", -25e-102}, {"5e-324", 5e-324}, {"+Infinity", INFINITY}, {"-INF", -INFINITY}};
  for (const auto& [word, value] : numbers) EXPECT_EQ(parse_number<double>(word), value) << word;
  EXPECT_TRUE(std::isnan(parse_number<double>("-NaN")));
  EXPECT_EQ(parse_number<std::int64_t>("9007199254740993"), 9007199254740993);
  for (const char* word : {"+", "+-1", "++1", "1,5", "1-2", "1.5-2", "1e", "0x10", "1.0f", "1_000"}) {
    EXPECT_THROW(parse_number<double>(word), InputError) << word;
  }
}

TEST(MatrixMarket, NamesTheLineAndTheCause) {
  const std::string integer = "coordinate integer general", skew = "coordinate integer skew-symmetric";
  const std::vector<std::pair<std::string, std::string>> files{
      {file("coordinate complex general", ""), "line 1: it holds complex numbers"},
      {file("coordinate real", ""), "line 1: expected five words"},
      {file("sparse real general", ""), "line 1: unknown format 'sparse'"},
      {file("array pattern general", ""), "line 1: an array cannot be a pattern"},
      {file(real, "% nothing\n"), "line 2: it is truncated"},
      {file(real, "2 2\n"), "line 2: expected 'ROWS COLUMNS ENTRIES', and found 2 words"},
      {file(real, "-2 2 0\n"), "line 2: the row count -2 is out of range"},
      {file(real, "2 2147483648 0\n"), "line 2: the column count 2147483648 is out of range"},
      {file(skew, "2 3 0\n"), "line 2: a matrix with a symmetry is square"},
      {file(real, "2 2 1\n0 1 1\n"), "line 3: row 0 is out of range (1 to 2)"},
      {file(real, "2 2 1\n\n1 3 1\n"), "line 4: column 3 is out of range (1 to 2)"},
      {file(real, "2 2 1\n1 1\n"), "line 3: expected 'ROW COLUMN VALUE', and found 2 words"},
      {file(real, "2 2 1\n1 1 1 0\n"), "line 3: expected 'ROW COLUMN VALUE', and found 4 words"},
      {file(real, "2 2 1\n1 1 1e999\n"), "line 3: '1e999' is too large"},
      {file(real, "2 2 1\n1 1 \x1b[2J\n"), "line 3: '?[2J' is not a number"},
      {file(real, "2 2 1\n1 1 1\n2 2 1\n"), "line 4: it has more entries than the 1"},
      {file(real, "2 2 999999999999\n1 1 1\n"),
       "line 3: it is truncated: it ends after 1 of its 999999999999"},
      {file("array real general", "1000000 1000000\n1\n"), "line 3: it is truncated"},
      {file("array real general", "2 2\n1 2\n3 4\n"), "line 3: expected 'VALUE'"},
      {file(integer, "2 2 1\n1 1 1.5\n"), "line 3: '1.5' is not an integer"},
      {file(integer, "2 2 1\n1 1 9223372036854775808\n"), "line 3: '9223372036854775808' is out of range"},
      {file(integer, "2 2 2\n1 2 9223372036854775807\n1 2 1\n"), "row 1, column 2 overflows i64"},
      {file(skew, "2 2 1\n1 1 4\n"), "line 3: a skew-symmetric matrix has only zeros on its diagonal"},
      {file(skew, "2 2 1\n2 1 -9223372036854775808\n"), "line 3: i64 cannot hold the negative"},
      {"\xff\xfe%", "UTF-16"}};
  for (const auto& [contents, cause] : files) EXPECT_THAT(complaint_about(contents), HasSubstr(cause));
}

TEST(MatrixMarket, AssemblesEntriesFromAnywhereInTheLargestMatrix) {
  constexpr std::int64_t size = std::numeric_limits<std::int32_t>::max();
  const Random random(1);
  const auto index = [&](int draw) {  // One of 40, so that some positions repeat.
    return static_cast<std::int32_t>(random.fork("places").below(random.below(draw, 40), size));
  };
  std::vector<Entry<double>> entries;
  std::map<Position, double> sums;
  for (int i = 0; i < 3000; ++i) {
    entries.push_back({{index(2 * i), index(2 * i + 1)}, random.unit(i)});
    sums[entries.back().position] += entries.back().value;
  }
  const FileTensor matrix = transposed(transposed(assemble({size, size}, entries)));
  ASSERT_EQ(matrix.values.count(), std::ssize(sums));
  std::size_t i = 0;
  for (const auto& [position, sum] : sums) {
    EXPECT_TRUE(matrix.positions->at(i) == position);
    EXPECT_EQ(matrix.values.data<double>()[i++], sum);
  }
}

TEST(MatrixMarket, WritesEveryDigit) {
  const std::vector<Position> positions{{0, 1}, {1, 0}};
  EXPECT_EQ(matrix_market_text({{2, 3}, Array(Type::f32, {0.1, -INFINITY}), positions}),
            file(real, "2 3 2\n1 2 0.10000000149011612\n2 1 -inf\n"));
  EXPECT_EQ(matrix_market_text({{2, 2}, Array(Type::u64, {1, 2, 3, 4})}),
            file("array integer general", "2 2\n1\n3\n2\n4\n"));
  const std::string largest = file("array unsigned-integer general", "1 1\n18446744073709551615\n");
  EXPECT_EQ(matrix_market_text(read_contents(largest)), largest);
}

}  // namespace
}  // namespace rowbench::suite::test
