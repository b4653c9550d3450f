#include <gmock/gmock.h>

#include "bench/render/run_text.hpp"
#include "bench/report/json.hpp"
#include "bench/util/text.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

Measurement timed(const std::string& impl, double nanoseconds, bool extrapolated = false) {
  return {"scan/v/f32/2x2/" + impl, "scan", "v",   "f32", "2x2",       impl, nanoseconds, {nanoseconds}, .0,
          1e15 / nanoseconds,       1,      95.04, 1,     extrapolated};
}

Report sample_report() {
  return {.benchmarks = {timed("tuned", 1e6), timed("thrust", 3e6), timed("cub", 2e6),
                         timed("looped", 5e8, true)},
          .labels = {{"note", "a \"quoted\"\nline"}},
          .roles = {{"tuned", "tuned"}, {"thrust", "peer"}, {"cub", "peer"}, {"looped", "looped"}},
          .ceilings = {.copy = 3e12},
          .device = DeviceInfo{.name = "G", .code_sized_for = "sm_80"},
          .failed = {{"a", "b"}}};
}

TEST(Report, SurvivesARoundTrip) {
  const std::string text = to_json_text(parse_report(to_json_text(sample_report())));
  const auto again = parse_report(text);
  EXPECT_EQ(to_json_text(again), text);
  EXPECT_EQ(again.labels, sample_report().labels);
  EXPECT_EQ(again.ceilings.copy, 3e12);
  EXPECT_FALSE(again.ceilings.read);
  EXPECT_EQ(again.device->code_sized_for, "sm_80");
}

TEST(Report, RefusesOtherJson) {
  EXPECT_THROW(parse_report("{}"), InputError);
  EXPECT_THROW(parse_report(R"({"rowbench": {"schema_version": 2}})"), InputError);
}

TEST(Table, ComparesTheTunedKernelWithTheBestPeerAndMarksExtrapolation) {
  const std::string table = summary_table(sample_report());
  EXPECT_THAT(table, ContainsRegex("scan/v/f32/2x2 +tuned +1.00 ms +1.00 +95.0 +2.00x +cub +~500x +-\n"));
  EXPECT_THAT(table, HasSubstr("~ extrapolated"));
  EXPECT_THAT(table, Not(HasSubstr("thrust")));
}

TEST(Text, RoundsToThreeDigits) {
  EXPECT_EQ(format_time(12), "12.0 ns");
  EXPECT_EQ(format_time(999.7), "1.00 us");
  EXPECT_EQ(format_time(713'400), "713 us");
  EXPECT_EQ(format_time(4.2e12), "4200 s");
}

TEST(Text, EscapesMarkupAndWhatXmlCannotHold) {
  EXPECT_EQ(escape_markup("<a b=\"&\">\x01"), "&#60;a b=&#34;&#38;&#34;&#62;?");
  EXPECT_EQ(escape_markup("\uFFFFa\uFFFE"), "\uFFFDa\uFFFD");
}

}  // namespace
}  // namespace rowbench::suite
