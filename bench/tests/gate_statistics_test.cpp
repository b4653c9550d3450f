// The gate's error rates, in seeded simulations.
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "bench/analysis/gate/ab.hpp"
#include "bench/tests/support/noisy_machine.hpp"
#include "bench/util/statistics.hpp"

namespace rowbench::suite::gate {
namespace {

using test::Jitter, test::occurrences;

Report run_of(std::vector<Measurement> benchmarks) {
  return {.benchmarks = std::move(benchmarks), .complete = true, .suite = plain_suite};
}

/// Processes whose medians scatter by `between`, and whose samples scatter about those by 1%.
class Simulator {
 public:
  Simulator(std::uint64_t seed, std::size_t cases, Jitter between)
      : machine_(seed), cases_(cases), between_(between) {}

  /// The first case takes `first_factor` times its usual time, and the others `other_factor` times theirs.
  Report run(double first_factor = 1, double other_factor = 1) {
    Report result = run_of({});
    for (std::size_t i = 0; i < cases_; ++i) {
      const double centre = 1e6 * (i == 0 ? first_factor : other_factor) * machine_.factor(between_);
      std::vector<double> samples(5);
      for (double& sample : samples) sample = centre * machine_.factor({0.01});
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
  test::NoisyMachine machine_;
  std::size_t cases_;
  Jitter between_;
};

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

Interval interval_of(Evidence evidence, double assumed_noise) {
  evidence.candidate_scatter.resize(evidence.candidate.size());
  return Estimator({&evidence, 1}, 1, assumed_noise).interval_of(evidence);
}

TEST(Estimator, GivesStudentsIntervalAboutTheMediansOnTheNoiseOfTheBase) {
  const Interval interval = interval_of({{0.0, 0.04, 0.02}, {0.5, 0.51, 0.52}}, 0);
  const double margin = 4.3027 * 0.02 * std::sqrt(std::numbers::pi / 3);
  EXPECT_NEAR(std::log(interval.ratio), 0.49, 1e-12);
  EXPECT_NEAR(std::log(interval.low), 0.49 - margin, 1e-5);
  EXPECT_NEAR(std::log(interval.high), 0.49 + margin, 1e-5);
}

TEST(Estimator, NeverAssumesLessThanTheStatedNoise) {
  EXPECT_NEAR(std::log(interval_of({{0}, {0}}, 0.03).high), 1.9623 * 0.03 * std::sqrt(2), 1e-5);
  EXPECT_NEAR(std::log(interval_of({{0, 0}, {0, 0}}, 0.03).high), 1.9623 * 0.03, 1e-5);
  EXPECT_NEAR(std::log(interval_of({{0}, {0}, 0.04}, 0.03).high), 1.9623 * 0.05 * std::sqrt(2), 1e-5);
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
  Simulator machine(1, 200, {0.02});
  EXPECT_LE(occurrences("false_alarms", 100,
                        [&] {
                          const Side base = machine.side(10);
                          return !compare(base, machine.side(10), {}).passes();
                        }),
            1);
}

TEST(SimulatedCompare, CatchesOneCaseFifteenPercentSlower) {
  Simulator machine(2, 200, {0.02});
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
  Simulator machine(3, 20, {0.03});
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

const std::vector<std::pair<int, int>> sizes_of_sides{{1, 1}, {1, 5}, {2, 2}, {3, 3},
                                                      {5, 1}, {5, 5}, {8, 1}, {25, 25}};

TEST(SimulatedCompare, SeldomFailsIdenticalBuildsWhateverTheNoise) {
  for (const Jitter jitter : test::jitters) {
    Simulator machine(7, 19, jitter);
    for (const std::pair<int, int>& runs : sizes_of_sides) {
      const std::string what = fmt::format("alarms_{}_{}_{}", runs.first, runs.second, jitter.name());
      const auto fails = [&] {
        const Side base = machine.side(runs.first);
        return !compare(base, machine.side(runs.second), {}).passes();
      };
      EXPECT_LE(occurrences(what, 200, fails), 10) << what;
    }
  }
}

TEST(SimulatedCompare, FailsOneCaseAtHalfSpeedInMostRunsWhateverTheNoise) {
  for (const Jitter jitter : test::jitters) {
    Simulator machine(8, 19, jitter);
    for (const std::pair<int, int>& runs : sizes_of_sides) {
      const std::string what = fmt::format("caught_{}_{}_{}", runs.first, runs.second, jitter.name());
      const auto fails = [&] {
        const Side base = machine.side(runs.first);
        Side candidate = machine.side(runs.second / 2 + 1, 2);
        while (std::ssize(candidate) < runs.second) candidate.push_back(machine.run());
        return compare(base, candidate, {}).cases[0].status == Status::slower;
      };
      EXPECT_GE(occurrences(what, 100, fails), 99) << what;
    }
  }
}

TEST(SimulatedCompare, CatchesWithTwoRunsASideWhatItCatchesWithOne) {
  Simulator machine(4, 200, {0.005});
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
  Simulator machine(5, 5, {0.05});  // With no assumed noise, the stopping rule alone protects.
  EXPECT_LE(occurrences("alarms", trials_at_threshold,
                        [&] { return !simulate_ab(machine, 1.05, 1.05, 0).passes(); }),
            most_alarms_at_threshold);
}

TEST(SimulatedAb, PassesIdenticalBuildsAndCatchesOneSlowerCase) {
  Simulator machine(6, 50, {0.02});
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
