// Timing and reporting what the suites `sweep` and `small` measure.
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <set>

#include "bench/cases/selection.hpp"
#include "bench/render/export/formats.hpp"
#include "bench/render/page/pages.hpp"
#include "bench/render/page/sweeps.hpp"
#include "bench/render/run_text.hpp"
#include "bench/report/json.hpp"
#include "bench/run/timing/meter.hpp"
#include "bench/run/timing/sampler.hpp"
#include "bench/tests/support/made_up_reports.hpp"
#include "bench/tests/support/program.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

TEST(Meter, GivesEachLaunchInPlaceNewValues) {
  const Catalog catalog = Catalog::built_in();
  const Primitive& scan = catalog.primitive("scan");
  const Workload workload{&scan, &scan.variants.front(), Type::f32, Shape::parse("4x50:gpu_in_place")};
  std::vector<float> last_inputs;
  Implementation subject{.name = "subject", .processor = Processor::cpu};
  subject.provide_direct("inclusive_sum", Types<float>{}, [&](auto, const Arguments& a, Stream) {
    last_inputs.push_back(a.input<float>()[199]);
    workload.variant->reference.at(Type::f32)(a, a.rows().all());
  });
  Checker checker({});
  const Measurement m = measure({workload, &subject}, checker, {.cpu_copy = 1e9});
  ASSERT_EQ(last_inputs.size(), m.samples_ns.size() + 1);  // And the warm-up.
  EXPECT_EQ(std::set(last_inputs.begin(), last_inputs.end()).size(), last_inputs.size());
  EXPECT_NEAR(m.bytes_per_second * m.real_time / 1e9, 2 * 800, 1e-6);
  EXPECT_FALSE(m.extrapolated || m.enqueue_ns);
}

TEST(Sampler, TakesTheMedianOfTheHostsTimes) {
  struct Slowing : Stopwatch {
    double calls = 0;
    Sample time(const std::function<void()>&) override {
      return {.nanoseconds = 1e7, .enqueue_ns = 100 * calls++};
    }
  } stopwatch;
  EXPECT_EQ(take_samples("slowing", stopwatch, [] {}).enqueue_ns, 200);
}

TEST(EnqueueTime, IsShownWhereItIsKnown) {
  Report report = made_up_report({{"scan/v/f32/4x5/tuned", 4000}, {"scan/v/f32/4x5/host", 90}});
  EXPECT_THAT(to_json_text(report) + summary_table(report) + export_csv({&report, 1}),
              Not(HasSubstr("enqueue")));
  report.benchmarks[0].enqueue_ns = 2500;
  const auto again = parse_report(to_json_text(report));
  EXPECT_EQ(again.benchmarks[0].enqueue_ns, 2500);
  EXPECT_FALSE(again.benchmarks[1].enqueue_ns);
  EXPECT_THAT(summary_table(report), ContainsRegex("time +enqueue .*tuned +4.00 us +2.50 us "));
  EXPECT_THAT(export_csv({&report, 1}), ContainsRegex(",\"enqueue_ns\",.*,2500,false,.*,,false,"));
  EXPECT_THAT(page::run_page(report), AllOf(HasSubstr(">Enqueue<"), HasSubstr("2.50 us")));

  report.benchmarks[0].real_time = 1e6;
  EXPECT_THAT(summary_table(report), Not(HasSubstr("enqueue")));
  report.benchmarks[0].enqueue_ns = -1;
  EXPECT_THROW(parse_report(to_json_text(report)), InputError);
}

TEST(SameSizeCopy, IsShownWhereItWasTimed) {
  Report report = made_up_report({{"scan/v/f32/4x5/tuned", 1000}});
  EXPECT_THAT(to_json_text(report) + summary_table(report), Not(ContainsRegex("of_copy|its size")));
  report.benchmarks[0].percent_of_copy = 87.5;
  EXPECT_THAT(summary_table(parse_report(to_json_text(report))),
              ContainsRegex("% ceiling +% at its size .* 100.0 +87.5 "));
}

TEST(WeakSpots, NameTheLowestCasesAndThePeersThatWin) {
  const std::string text = weak_spots(made_up_report({{"scan/v/f32/1x9:gpu/tuned", 2000},
                                                      {"scan/v/f32/1x9:gpu/thrust", 1950},
                                                      {"scan/v/f32/2x9:gpu/tuned", 1100},
                                                      {"scan/v/f32/2x9:gpu/looped", 1000},
                                                      {"scan/v/f32/3x9:gpu/tuned", 1250},
                                                      {"scan/v/f32/4x9:gpu/tuned", 1000},
                                                      {"scan/v/f32/1+8:gpu/tuned", 1000}}));
  EXPECT_THAT(text, ContainsRegex("1x9:gpu +regular +50.0\n[^\n]*3x9:gpu +regular +80.0\n"));
  EXPECT_THAT(text, AllOf(ContainsRegex("8:gpu +ragged +100.0"), ContainsRegex("2x9:gpu +looped +10.0%")));
  EXPECT_THAT(text, Not(testing::AnyOf(HasSubstr("4x9"), HasSubstr("thrust"))));
  EXPECT_THAT(weak_spots(made_up_report({{"scan/v/f32/1x9/tuned", 1}})), HasSubstr("No peer ran"));
}

TEST(SweepPage, DrawsAlignedCasesByRowLengthAndTheOthersApart) {
  const Report report = made_up_report({{"scan/v/f32/100x1000:gpu/tuned", 1000},
                                        {"scan/v/f64/50x1000:gpu/tuned", 1000},
                                        {"scan/v/f32/100x1000:gpu_shifted/tuned", 1000},
                                        {"scan/v/f32/100000x1:gpu/tuned", 1000},
                                        {"scan/v/f32/mostly_empty@100000:gpu/tuned", 1000}});
  EXPECT_EQ(page::find_sweeps(report.benchmarks).front().by_row_length.size(), 2);
  EXPECT_THAT(page::run_page(report),
              AllOf(HasSubstr("Ragged rows"), HasSubstr("By placement"), HasSubstr("tuned on rows of 1000")));
}

TEST(SweepPage, ChartsAVariantThatHasShapesOfItsOwn) {
  const Report report = made_up_report({{"scan/v/f32/2x9x3/tuned", 1000},
                                        {"scan/v/f32/9x9/tuned", 1000},
                                        {"scan/shares/f32/9x9/tuned", 1000},
                                        {"scan/swept/f32/5x9:gpu/tuned", 1000},
                                        {"scan/own/f32/7x7/tuned", 1000}});
  EXPECT_THAT(page::find_sweeps(report.benchmarks).front().apart,
              testing::ElementsAre(testing::Field(&page::Sweeps::variant, "own")));
  EXPECT_THAT(page::run_page(report), AllOf(HasSubstr("By layout"), HasSubstr("own, f32.")));
}

TEST(Suites, SweepNeedsAGpuAndSmallDoesNot) {
  const Sandbox sandbox;
  const Finished sweep = sandbox.rowbench("run --suite sweep --cpu-only --primitive transform");
  EXPECT_EQ(sweep.exit_code, 2);
  EXPECT_THAT(sweep.out + sweep.err,
              HasSubstr(ROWBENCH_HAS_CUDA ? "--cpu-only was given" : "this build has no CUDA"));
  const Finished small = sandbox.rowbench("list --suite small --impl host");
  EXPECT_EQ(std::count(small.out.begin(), small.out.end(), '\n'), 6 * 24);
}

}  // namespace
}  // namespace rowbench::suite::test
