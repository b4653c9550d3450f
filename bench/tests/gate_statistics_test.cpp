// The gate's error rates, in seeded simulations.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "bench/analysis/gate/ab.hpp"
#include "bench/util/statistics.hpp"
#include "conformance/model/random.hpp"

namespace rowbench::suite::gate {
namespace {

Report run_of(std::vector<Measurement> benchmarks) {
  return {.benchmarks = std::move(benchmarks), .complete = true, .suite = plain_suite};
}

/// Processes whose medians scatter by `between`, and whose samples scatter about those by 1%.
class Simulator {
 public:
  Simulator(std::uint64_t seed, std::size_t cases, double between)
      : random_(seed), cases_(cases), between_(between) {}

  /// The first case takes `first_factor` times its usual time, and the others `other_factor` times theirs.
  Report run(double first_factor = 1, double other_factor = 1) {
    Report result = run_of({});
    for (std::size_t i = 0; i < cases_; ++i) {
      const double centre = 1e6 * (i == 0 ? first_factor : other_factor) * std::exp(between_ * normal());
      std::vector<double> samples(5);
      for (double& sample : samples) sample = centre * std::exp(0.01 * normal());
      result.benchmarks.push_back({.name = std::to_string(i),
                                   .real_time = median(samples),
                                   .samples_ns = samples,
                                   .spread = spread(samples)});
    }
    return result;
  }

  Side side(std::size_t runs, double first_factor = 1, double other_factor = 1) {
    Side result;
    while (result.size() < runs) result.push_back(run(first_factor, other_factor));
    return result;
  }

 private:
  double normal() {
    const double radius = std::sqrt(-2 * std::log(random_.unit(draws_++)));
    return radius * std::cos(2 * std::numbers::pi * random_.unit(draws_++));
  }

  Random random_;
  std::uint64_t draws_ = 0;
  std::size_t cases_;
  double between_;
};

/// In how many of `trials` the event happens. It also goes into GoogleTest's XML, under `what`.
int occurrences(const std::string& what, int trials, const std::function<bool()>& event) {
  int count = 0;
  for (int trial = 0; trial < trials; ++trial) count += event() ? 1 : 0;
  testing::Test::RecordProperty(what, count);
  return count;
}

bool blames_only_the_first(const Comparison& comparison) {
  const std::vector<ComparedCase>& cases = comparison.cases;
  return cases[0].name == "0" && cases[0].status == Status::slower && cases[1].status != Status::slower;
}

TEST(Student, GivesTheTabulatedValues) {
  Student five_percent(0.05), one_in_a_thousand(0.001);
  for (const auto& [degrees, value] :
       std::map<std::size_t, double>{{1, 12.706}, {2, 4.303}, {5, 2.571}, {18, 2.101}, {1000, 1.962}}) {
    EXPECT_NEAR(five_percent.critical_value(degrees), value, 5e-4) << degrees;
  }
  EXPECT_NEAR(one_in_a_thousand.critical_value(3), 12.924, 5e-4);
  EXPECT_NEAR(one_in_a_thousand.critical_value(30), 3.646, 5e-4);
  // With one degree of freedom the distribution is Cauchy's, which shows the accuracy far out in the tail.
  EXPECT_NEAR(Student(1e-8).critical_value(1) * std::tan(1e-8 * std::numbers::pi / 2), 1, 1e-6);
}

TEST(Estimator, GivesStudentsIntervalOnTheNoiseOfTheBase) {
  const Evidence evidence{{0.0, 0.3, 0.2, 0.1}, {0.5, 0.8, 0.7, 0.6}};
  Estimator estimator({&evidence, 1}, 1, 0);
  const Interval unpaired = estimator.unpaired(evidence), paired = estimator.paired(evidence);
  EXPECT_NEAR(std::log(unpaired.ratio), 0.5, 1e-12);
  EXPECT_NEAR(std::log(unpaired.high), 0.5 + 3.1824 * std::sqrt(0.05 / 3 / 2), 1e-5);
  EXPECT_NEAR(std::log(paired.low), 0.5 - 4.1765 * std::sqrt(0.05 / 3 / 2), 1e-5);  // At half the miss rate.
}

TEST(Estimator, GivesTheTextbookIntervalsOnANoisierCandidateOfManyRuns) {
  Evidence evidence{.base = std::vector<double>(10, 0)};
  for (int run = 0; run < 10; ++run) evidence.candidate.push_back(run % 2 == 0 ? 0.4 : 0.6);
  Estimator estimator({&evidence, 1}, 1, 0);
  EXPECT_NEAR(std::log(estimator.unpaired(evidence).high), 0.5 + 2.1009 * std::sqrt(0.1 / 9 / 10), 1e-5);
  EXPECT_NEAR(std::log(estimator.paired(evidence).low), 0.5 - 2.2622 * std::sqrt(0.1 / 9 / 10), 1e-5);
}

TEST(Estimator, NeverAssumesLessThanTheStatedNoise) {
  const Evidence one{{0}, {0}}, four_alike{{0, 0, 0, 0}, {0, 0, 0, 0}}, scattered{{0}, {0}, 0.04};
  Estimator estimator({&one, 1}, 1, 0.03);
  EXPECT_NEAR(std::log(estimator.unpaired(one).high), 1.9623 * 0.03 * std::sqrt(2), 1e-5);
  EXPECT_NEAR(std::log(estimator.paired(four_alike).high), 1.9623 * 0.03 / std::sqrt(2), 1e-5);
  EXPECT_NEAR(std::log(estimator.unpaired(scattered).high), 1.9623 * 0.05 * std::sqrt(2), 1e-5);
}

TEST(Judge, GoesByTheWholeInterval) {
  EXPECT_EQ(judge({1.08, 1.051, 1.11}, 5), Status::slower);
  EXPECT_EQ(judge({1.08, 1.049, 1.11}, 5), Status::inconclusive);
  EXPECT_EQ(judge({1.03, 1.02, 1.04}, 5), Status::same);
  EXPECT_EQ(judge({1.03, 1.02, 1.04}, 1), Status::slower);
  EXPECT_EQ(judge({0.95, 0.93, 0.97}, 5), Status::faster);
  EXPECT_EQ(judge({0.95, 0.89, 1.01}, 5), Status::same);  // Or a slower NEW would be surer to pass.
}

TEST(SimulatedCompare, PassesIdenticalBuilds) {
  Simulator machine(1, 200, 0.02);
  EXPECT_LE(occurrences("false_alarms", 100,
                        [&] {
                          const Side base = machine.side(10);
                          return !compare(base, machine.side(10), {}).passes();
                        }),
            1);
}

TEST(SimulatedCompare, CatchesOneCaseFifteenPercentSlower) {
  Simulator machine(2, 200, 0.02);
  EXPECT_GE(occurrences("caught", 100,
                        [&] {
                          const Side base = machine.side(10);
                          return blames_only_the_first(compare(base, machine.side(10, 1.15), {}));
                        }),
            95);
}

// Every case is truly at the threshold, where a false alarm is likeliest. The promise is 2.5%, or 10 in 400;
// a gate that just kept it would exceed 20 about once in a thousand seeds.
constexpr int trials_at_threshold = 400, most_alarms_at_threshold = 20;

TEST(SimulatedCompare, KeepsItsRateAtTheThresholdWithFewOrUnequalRuns) {
  Simulator machine(3, 20, 0.03);
  for (const std::pair<int, int>& runs : {std::pair{2, 2}, {3, 3}, {4, 4}, {8, 1}}) {
    const std::string what = "alarms_" + std::to_string(runs.first) + "_" + std::to_string(runs.second);
    EXPECT_LE(occurrences(what, trials_at_threshold,
                          [&] {
                            const Side base = machine.side(runs.first);
                            return !compare(base, machine.side(runs.second, 1.05, 1.05), {}).passes();
                          }),
              most_alarms_at_threshold)
        << what;
  }
}

TEST(SimulatedCompare, KeepsItsRateWhenToldOfNoiseThatTheBaseCannotShow) {
  const auto check = [](const std::string& what, std::size_t base_runs, double base_noise) {
    Simulator before(7, 20, base_noise), after(8, 20, 0.03);
    const auto alarms = [&](const std::string& suffix, double noise_percent) {
      return occurrences(what + suffix, trials_at_threshold, [&] {
        return !compare(before.side(base_runs), after.side(5, 1.05, 1.05), {.noise_percent = noise_percent})
                    .passes();
      });
    };
    alarms("_untold", process_noise_percent);  // The manual states this limit.
    EXPECT_LE(alarms("_told", 3), most_alarms_at_threshold) << what;
  };
  check("one_base_run", 1, 0.03);
  check("quiet_base", 5, 0.01);
}

TEST(SimulatedCompare, CatchesWithTwoRunsASideWhatItCatchesWithOne) {
  Simulator machine(4, 200, 0.005);
  for (const int runs : {1, 2, 3}) {
    const Side base = machine.side(runs);
    EXPECT_TRUE(blames_only_the_first(compare(base, machine.side(runs, 1.15), {.noise_percent = 1}))) << runs;
  }
}

Comparison simulate_ab(Simulator& machine, double first_factor, double other_factor, double noise_percent) {
  const auto launch = [&](const Launch& request) {
    Report run = request.build == Build::old_one ? machine.run() : machine.run(first_factor, other_factor);
    std::erase_if(run.benchmarks, [&](const Measurement& reading) {
      return request.round > 1 &&
             std::find(request.cases.begin(), request.cases.end(), reading.name) == request.cases.end();
    });
    return run;
  };
  return run_rounds(launch, {.noise_percent = noise_percent, .most_pairs = default_rounds}, 0);
}

TEST(SimulatedAb, KeepsItsRateAtTheThresholdThoughItLooksAfterEveryRound) {
  Simulator machine(5, 5, 0.05);  // With no assumed noise, the stopping rule alone protects.
  EXPECT_LE(occurrences("alarms", trials_at_threshold,
                        [&] { return !simulate_ab(machine, 1.05, 1.05, 0).passes(); }),
            most_alarms_at_threshold);
}

TEST(SimulatedAb, PassesIdenticalBuildsAndCatchesOneSlowerCase) {
  Simulator machine(6, 50, 0.02);
  EXPECT_LE(occurrences("false_alarms", 100, [&] { return !simulate_ab(machine, 1, 1, 1).passes(); }), 1);
  EXPECT_GE(
      occurrences("caught", 100, [&] { return blames_only_the_first(simulate_ab(machine, 1.15, 1, 1)); }),
      95);
}

TEST(SimulatedAb, PairingCancelsADriftThatBothBuildsShare) {
  const auto launch = [](const Launch& request) {
    return run_of({{.name = "a",
                    .real_time = std::pow(1.5, request.round) * (request.build == Build::new_one ? 1.1 : 1),
                    .standard_error = 0}});
  };
  const Comparison comparison = run_rounds(launch, {.noise_percent = 1, .most_pairs = default_rounds}, 0);
  EXPECT_EQ(comparison.cases[0].status, Status::slower);
  EXPECT_EQ(comparison.base_runs, fewest_pairs);
}

TEST(SimulatedAb, OrdersThePairsAtRandomButEvenly) {
  std::map<std::string, int> orders;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    std::string order;
    const auto undecidable = [&](const Launch& request) {
      order += request.build == Build::old_one ? 'o' : 'n';
      return run_of(
          {{.name = "a", .real_time = request.build == Build::old_one ? 1 : 1.05, .standard_error = 0}});
    };
    run_rounds(undecidable, {.most_pairs = 4}, seed);
    ++orders[order];
  }
  EXPECT_EQ(orders.size(), 4U);
  for (const char* order : {"onnoonno", "onnonoon", "noononno", "noonnoon"})
    EXPECT_GT(orders[order], 0) << order;
}

}  // namespace
}  // namespace rowbench::suite::gate
