// Reports and plain Google Benchmark files, in all the states in which they arrive.
#include <gmock/gmock.h>
#include <sys/stat.h>

#include "bench/analysis/gate/conditions.hpp"
#include "bench/report/json.hpp"
#include "bench/report/report_files.hpp"
#include "bench/tests/support/made_up_reports.hpp"
#include "bench/tests/support/program.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::Pair;
using testing::ThrowsMessage;

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::string bytes_of(const std::u16string& text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    for (const int shift : {big_endian ? 8 : 0, big_endian ? 0 : 8})
      bytes += static_cast<char>(unit >> shift);
  }
  return bytes;
}

class Reading : public testing::Test, public Sandbox {
 protected:
  void expect_unreadable(const std::string& contents, const std::string& cause) const {
    write("bad.json", contents);
    EXPECT_THAT([&] { read_report_or_plain_file(path("bad.json")); },
                ThrowsMessage<InputError>(AllOf(HasSubstr("bad.json: "), HasSubstr(cause))));
  }

  Report plain(const std::string& rows) const {
    write("plain.json", R"({"context": {}, "benchmarks": [)" + rows + "]}");
    return read_report_or_plain_file(path("plain.json"));
  }

  std::map<std::string, double> times(const std::string& rows) const {
    std::map<std::string, double> result;
    for (const Measurement& reading : plain(rows).benchmarks) result[reading.name] = reading.real_time;
    return result;
  }

  const std::string good =
      to_json_text(made_up_report({{"a/b/f32/1x1/tuned", 500}, {"a/b/f32/2x2/tuned", 800}}));
};

TEST_F(Reading, TakesWhatWindowsWritesInUtf8AndNamesThatEncodingForTheRest) {
  const auto again = [](const std::string& text) { return to_json_text(parse_report(text)); };
  EXPECT_EQ(again("\xEF\xBB\xBF" + replaced(good, "\n", "\r\n")), good);
  const std::u16string wide = u"\uFEFF" + std::u16string(good.begin(), good.end());
  for (const bool big_endian : {false, true}) {
    expect_unreadable(bytes_of(wide, big_endian), "must be UTF-8");
    expect_unreadable(bytes_of(wide.substr(1), big_endian), "must be UTF-8");
  }
}

TEST_F(Reading, CallsEveryTruncationWhatItIs) {
  for (std::size_t length = 1; length < good.rfind('}'); ++length) {
    EXPECT_THAT([&] { parse_report(good.substr(0, length)); },
                ThrowsMessage<InputError>(HasSubstr("truncated")))
        << length;
  }
}

TEST_F(Reading, NamesTheCauseOfAForeignFile) {
  expect_unreadable(" \n", "it is empty");
  expect_unreadable("name,time\n", "not a JSON report");
  expect_unreadable("{\n\n,}", "line 3 is not valid JSON");
  expect_unreadable("{\"a\": \"\xE9t\"}", "line 1 is not valid UTF-8");
  expect_unreadable(R"({"a": 1e999})", "too large");
  expect_unreadable(R"({"name": "left-pad"})", "neither a rowbench report nor a Google Benchmark file");
  expect_unreadable(R"({"benchmarks": [{"name": "a", "stats": {}}]})", R"(benchmarks[0] has no "real_time")");
  expect_unreadable(R"({"rowbench": {"schema_version": 2}})", "use a newer rowbench");
  expect_unreadable("{\"a\":" + std::string(100'000, '['), "deeper than the limit of 64");
}

TEST_F(Reading, NamesTheFieldThatIsOutOfRange) {
  const auto refuse = [&](const std::string& from, const std::string& to, const std::string& cause) {
    expect_unreadable(replaced(good, from, to), cause);
  };
  refuse("\"real_time\":800.0", "\"real_time\":-8", "benchmarks[1].real_time is -8, but should be between");
  refuse("\"real_time\":800.0", "\"real_time\":NaN",
         "benchmarks[1].real_time is null, but should be a number");
  refuse("[500.0]", "[]", "at least one sample");
  refuse("[500.0]", "[5, 0]", "benchmarks[0].samples_ns[1] is 0");
  refuse("\"ns\"", "\"ms\"", "time_unit");
  refuse("\"threads\":1", "\"threads\":4294967297", "threads is 4294967297");
  refuse("\"seed\": 1", "\"seed\": -1", "rowbench.seed is -1");
  refuse("\"threads\":1", "\"threads\":218446744073709551615", "threads is");  // Parsed as a float.
  refuse("3000000000000.0", "0", "rowbench.ceilings.copy is 0");
  refuse("\"pass\"", "\"fine\"", "rowbench.verdict");
  refuse("\"peer\"", "\"friend\"", "rowbench.roles.thrust");
  refuse("\"impl\":\"tuned\"", "\"impl\":\"other\"", "a key of rowbench.roles");
  refuse("2x2", "1x1", "no earlier row");
}

TEST_F(Reading, RefusesWhatIsAbsentOrTooLarge) {
  EXPECT_THAT([&] { read_report(path("none.json")); },
              ThrowsMessage<InputError>(HasSubstr("none.json: No such file")));
  EXPECT_THAT([&] { read_report(path("")); }, ThrowsMessage<InputError>(HasSubstr("Is a directory")));
  EXPECT_THAT([&] { find_report_files({path("")}); },
              ThrowsMessage<InputError>(HasSubstr("holds no .json file")));
  write("huge.json", good);
  std::filesystem::resize_file(path("huge.json"), (report_size_limit_mib << 20) + 1);
  EXPECT_THAT([&] { read_report(path("huge.json")); },
              ThrowsMessage<InputError>(HasSubstr("limit of 256 MiB")));
}

TEST_F(Reading, FindsEachFileOnceAndInOrder) {
  for (const char* name : {"runs/b.json", "runs/a/report.json", "runs/a/report.html"}) write(name, good);
  std::filesystem::create_symlink("b.json", path("runs/latest.json"));
  EXPECT_THAT(find_report_files({path("runs/b.json"), path("runs")}),
              ElementsAre(path("runs/a/report.json"), path("runs/b.json")));
}

TEST_F(Reading, FollowsLinksOnceButNotUpwardAndPassesOverPipes) {
  for (const char* name : {"runs/a/1.json", "elsewhere/2.json", "sibling/3.json"}) write(name, good);
  for (const auto& [link, target] : std::map<std::string, std::string>{{"runs/b", "../elsewhere"},
                                                                       {"runs/latest", "a"},
                                                                       {"runs/up", ".."},
                                                                       {"elsewhere/back", "../runs"},
                                                                       {"runs/loop", "loop"},
                                                                       {"runs/gone.json", "absent"}}) {
    std::filesystem::create_symlink(target, path(link));
  }
  ASSERT_EQ(mkfifo(path("runs/p.json").c_str(), 0600), 0);
  EXPECT_THAT(find_report_files({path("runs")}),
              ElementsAre(path("runs/a/1.json"), path("runs/b/2.json"), path("runs/gone.json")));
  EXPECT_EQ(shell("cat runs/a/1.json | '" ROWBENCH_PROGRAM "' compare runs/a /dev/stdin").exit_code, 0);
}

TEST_F(Reading, KeepsNamesakesApartFromRepetitions) {
  const auto apart = ElementsAre(Pair("a <1 of 2>", 2), Pair("a <2 of 2>", 50));
  EXPECT_THAT(times(R"(
      {"name": "a", "family_index": 10, "real_time": 50}, {"name": "a", "family_index": 2, "real_time": 1},
      {"name": "a", "family_index": 10, "real_time": 50}, {"name": "a", "family_index": 2, "real_time": 3})"),
              apart);
  EXPECT_THAT(times(R"(
      {"name": "a", "repetition_index": 0, "real_time": 1}, {"name": "a", "repetition_index": 1, "real_time": 3},
      {"name": "a", "repetition_index": 0, "real_time": 50})"),
              apart);
  EXPECT_THAT(times(R"(
      {"name": "a", "real_time": 1}, {"name": "a", "real_time": 3}, {"name": "a_mean", "real_time": 2},
      {"name": "a", "real_time": 50})"),
              apart);
  EXPECT_THAT(times(R"(
      {"name": "a_mean", "real_time": 2}, {"name": "a_stddev", "real_time": 1},
      {"name": "a_mean", "real_time": 50}, {"name": "a_stddev", "real_time": 1})"),
              apart);
}

TEST_F(Reading, TakesTheMedianOfRepetitionsInAnyUnit) {
  EXPECT_THAT(times(R"(
      {"name": "a", "run_type": "iteration", "real_time": 1, "time_unit": "us", "misses": NaN},
      {"name": "NaN \" [", "real_time": 7, "rate": -Infinity, "old": -nan},
      {"name": "a", "run_type": "iteration", "real_time": 0.002, "time_unit": "ms"},
      {"name": "a", "run_type": "iteration", "real_time": 9, "time_unit": "s"},
      {"name": "a_mean", "run_name": "a", "run_type": "aggregate", "aggregate_name": "mean", "real_time": 3e9},
      {"name": "a_cv", "run_name": "a", "run_type": "aggregate", "aggregate_name": "cv", "real_time": NaN})"),
              ElementsAre(Pair("NaN \" [", 7), Pair("a", 2000)));
  expect_unreadable(R"({"benchmarks": [{"name": "a", "real_time": 1, "time_unit": "min"}]})",
                    "ns, us, ms or s");
  expect_unreadable(R"({"benchmarks": [{"name": "a", "real_time": -1}]})", "real_time is -1");
}

TEST_F(Reading, TellsAggregatesByTheirSuffixFromBenchmarksNamedLikeThem) {
  EXPECT_THAT(
      times(R"(
      {"name": "a", "real_time": 1}, {"name": "a", "real_time": 3},
      {"name": "a_mean", "real_time": 2}, {"name": "a_max", "real_time": 3},
      {"name": "only_mean", "real_time": 5}, {"name": "only_median", "real_time": 4},
      {"name": "only_stddev", "real_time": 1},
      {"name": "older_mean", "real_time": 6}, {"name": "older_stddev", "real_time": 1},
      {"name": "row", "real_time": 7}, {"name": "row_mean", "real_time": 8})"),
      ElementsAre(Pair("a", 2), Pair("older", 6), Pair("only", 4), Pair("row", 7), Pair("row_mean", 8)));
}

TEST_F(Reading, SetsAsideComplexityErrorAndSkippedRows) {
  const Report run = plain(R"(
      {"name": "sort_BigO", "real_coefficient": 6.4, "big_o": "N"}, {"name": "sort_RMS", "rms": 0.01},
      {"name": "old_BigO", "iterations": 0, "real_time": 3},
      {"name": "flaky", "real_time": 5},
      {"name": "flaky", "error_occurred": true, "error_message": "no device", "real_time": 0},
      {"name": "avx", "skipped": true, "skip_message": "no AVX", "real_time": 0},
      {"name": "empty", "real_time": 0})");
  EXPECT_TRUE(run.benchmarks.empty());
  EXPECT_THAT(run.failed, ElementsAre(Field(&Incident::reason, "no device")));
  EXPECT_THAT(run.skipped, ElementsAre(Field(&Incident::reason, "no AVX"), Field(&Incident::name, "empty")));
}

}  // namespace
}  // namespace rowbench::suite::test
