// Making any run of NEW slower never softens a verdict.
#include <gtest/gtest.h>

#include <cmath>

#include "bench/analysis/gate/ab.hpp"
#include "bench/util/statistics.hpp"
#include "conformance/model/random.hpp"

namespace rowbench::suite::gate {
namespace {

Report run_of(std::vector<Measurement> benchmarks) {
  return {.benchmarks = std::move(benchmarks), .complete = true, .suite = plain_suite};
}

Measurement reading_of(const std::string& name, const std::vector<double>& samples) {
  return {.name = name, .real_time = median(samples), .samples_ns = samples, .spread = spread(samples)};
}

/// One run for each time.
Side side_of(const std::vector<double>& times) {
  Side side;
  for (const double time : times) side.push_back(run_of({reading_of("a", {time})}));
  return side;
}

Comparison replay_rounds(const Side& base, const Side& candidate, Policy policy) {
  policy.most_pairs = base.size();
  const auto launch = [&](const Launch& request) {
    Report run = (request.build == Build::old_one ? base : candidate).at(request.round - 1);
    std::erase_if(run.benchmarks, [&](const Measurement& reading) {
      return request.round > 1 && std::count(request.cases.begin(), request.cases.end(), reading.name) == 0;
    });
    return run;
  };
  return run_rounds(launch, policy, 0);
}

/// Two sides of random sizes, noises and speeds. The candidate then gets slower, one run or sample at a time.
class Trial {
 public:
  Trial(std::uint64_t seed, bool paired) : random_(seed) {
    const std::size_t cases = 1 + below(3), samples = 1 + 2 * below(6);
    const std::size_t runs = paired ? fewest_pairs + below(7) : 1 + below(12);
    base = side(runs, cases, samples, 100);
    candidate = side(paired ? runs : 1 + below(12), cases, samples, 85 + 45 * unit());
    policy.noise_percent = static_cast<double>(below(3));
  }

  void slow_down() {
    std::vector<Measurement>& benchmarks = candidate[below(candidate.size())].benchmarks;
    Measurement& reading = benchmarks[below(benchmarks.size())];
    const double factor = 1 + std::pow(10, 3 * unit() - 2.5);
    if (below(3) == 0) {
      reading.samples_ns[below(reading.samples_ns.size())] *= factor;
    } else {
      for (double& sample : reading.samples_ns) sample *= factor;
    }
    reading = reading_of(reading.name, reading.samples_ns);
  }

  Side base, candidate;
  Policy policy;

 private:
  double unit() { return random_.unit(draws_++); }
  std::size_t below(std::size_t limit) { return random_.below(draws_++, static_cast<std::int64_t>(limit)); }

  Side side(std::size_t runs, std::size_t cases, std::size_t samples, double time) {
    const double between = 0.2 * std::pow(unit(), 3), within = 0.2 * std::pow(unit(), 3);
    Side result(runs, run_of({}));
    for (Report& run : result) {
      for (std::size_t i = 0; i < cases; ++i) {
        std::vector<double> times(samples, time * std::exp(between * (unit() - 0.5)));
        for (double& sample : times) sample *= std::exp(within * (unit() - 0.5));
        run.benchmarks.push_back(reading_of(std::to_string(i), times));
      }
    }
    return result;
  }

  Random random_;
  std::uint64_t draws_ = 0;
};

std::map<std::string, ComparedCase> by_name(const Comparison& comparison) {
  std::map<std::string, ComparedCase> cases;
  for (const ComparedCase& compared : comparison.cases) cases[compared.name] = compared;
  return cases;
}

TEST(Monotonicity, NeitherEndOfAnIntervalFallsWhenARunOrSampleGetsSlower) {
  std::map<Status, int> seen;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    const bool paired = seed % 2 == 1;
    Trial trial(seed, paired);
    if (paired) trial.policy.most_pairs = default_rounds;
    auto before = by_name(compare(trial.base, trial.candidate, trial.policy));
    for (int step = 0; step < 10; ++step) {
      trial.slow_down();
      for (const auto& [name, after] : by_name(compare(trial.base, trial.candidate, trial.policy))) {
        const Interval was = before[name].interval.value(), is = after.interval.value();
        ASSERT_GE(is.low, was.low * (1 - 1e-9)) << "seed " << seed;
        ASSERT_GE(is.high, was.high * (1 - 1e-9)) << "seed " << seed;
        ASSERT_TRUE(before[name].status == Status::faster ||
                    (after.status <= before[name].status && after.status != Status::faster))
            << "seed " << seed;
        ++seen[after.status];
        before[name] = after;
      }
    }
  }
  for (const Status verdict : {Status::slower, Status::inconclusive, Status::faster, Status::same})
    EXPECT_GT(seen[verdict], 100) << name_of(verdict);
}

TEST(Monotonicity, HoldsThoughAbStopsEarly) {
  const std::map<std::string_view, int> severity{{"pass", 0}, {"inconclusive", 1}, {"fail", 2}};
  int hardened = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    Trial trial(seed, true);
    int before = severity.at(replay_rounds(trial.base, trial.candidate, trial.policy).outcome());
    for (int step = 0; step < 6; ++step) {
      trial.slow_down();
      const int after = severity.at(replay_rounds(trial.base, trial.candidate, trial.policy).outcome());
      ASSERT_GE(after, before) << "seed " << seed;
      hardened += after > before ? 1 : 0;
      before = after;
    }
  }
  EXPECT_GT(hardened, 10);
}

TEST(Monotonicity, AVerySlowRunDoesNotExcuseFourSlowOnes) {
  const Side base = side_of({100, 101, 99, 100, 100}), candidate = side_of({130, 131, 260, 129, 130});
  EXPECT_EQ(compare(base, candidate, {}).outcome(), "fail");
  EXPECT_EQ(replay_rounds(base, candidate, {}).outcome(), "fail");
  EXPECT_EQ(compare(side_of({100, 100, 100}), side_of({300, 310, 1500}), {}).outcome(), "fail");
}

TEST(Monotonicity, AVerySlowSampleDoesNotExcuseTwoSlowOnes) {
  const Comparison comparison = compare({run_of({reading_of("a", {100, 100, 100})})},
                                        {run_of({reading_of("a", {300, 310, 1500})})}, {});
  EXPECT_EQ(comparison.outcome(), "fail");
  EXPECT_NEAR(comparison.cases[0].interval.value().low, 3, 1e-9);
}

TEST(Monotonicity, OneWildRunNeitherFailsNorPasses) {
  const Side base = side_of({100, 101, 99, 100, 100});
  EXPECT_EQ(compare(base, side_of({100, 101, 500, 99, 100}), {}).outcome(), "inconclusive");
  EXPECT_EQ(compare(base, side_of({100, 500}), {}).outcome(), "inconclusive");
}

TEST(Monotonicity, OneWildRunOnEitherSideExcusesNoSlowdown) {
  const Side base = side_of({100, 101, 99, 100, 100});
  EXPECT_EQ(compare(base, side_of({500, 501, 100, 499, 500}), {}).outcome(), "fail");
  EXPECT_EQ(replay_rounds(base, side_of({500, 501, 100, 499, 500}), {}).outcome(), "fail");
  EXPECT_EQ(compare(side_of({100, 101, 900, 99, 100}), side_of({200, 201, 199, 200, 200}), {}).outcome(),
            "fail");
}

}  // namespace
}  // namespace rowbench::suite::gate
