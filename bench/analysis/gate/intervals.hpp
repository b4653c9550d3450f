// The gate's statistics. docs/ci.md explains them.
#pragma once

#include <span>
#include <vector>

#include "bench/analysis/gate/student.hpp"
#include "bench/analysis/noise.hpp"

namespace rowbench::suite::gate {

using analysis::Values;

/// The standard deviation of a case's median from one process to the next, in percent, that the gate assumes
/// at the least.
inline constexpr double process_noise_percent = 1;

/// The chance that any interval of a whole comparison misses its true ratio.
inline constexpr double family_miss_rate = 0.05;

/// A paired comparison first looks at this many pairs, and again after each further one.
inline constexpr std::size_t fewest_pairs = 3;

/// How one process's samples of a case scatter.
struct Scatter {
  std::span<const double> samples;  ///< Times. Empty if the file has only a summary of them.
  double sampling_error = 0;        ///< Of their median, as a fraction.
};

/// One case's evidence, as logarithms of costs: one for each process.
struct Evidence {
  Values base, candidate;
  double sampling_error = 0;  ///< Of a typical one of the base's.
  std::vector<Scatter> candidate_scatter;
  bool is_paired = false;  ///< Whether runs of the same index were made together, and in that order.

  bool has_both_sides() const { return !base.empty() && !candidate.empty(); }
};

/// The candidate's cost over the base's.
struct Interval {
  double ratio, low, high;
};

/// Gives intervals about the ratio of the medians that all hold at once, and that are monotone: neither end
/// of any falls when a run or a sample of the candidate gets slower. So the noise is measured on the base, or
/// where that has one run, on the cases that got faster.
class Estimator {
 public:
  /// `family` has the cases that can fail the gate, each with a run on both sides. `looks` is how many times
  /// each may be looked at as its evidence grows. `assumed_noise` is a fraction.
  Estimator(std::span<const Evidence> family, std::size_t looks, double assumed_noise);

  Interval interval_of(const Evidence& evidence);

 private:
  double margin_of(const Evidence& evidence, double z);

  Student student_;
  double assumed_noise_;
  analysis::Noise pooled_;  ///< Of the family's bases.
  analysis::Noise gains_;   ///< Of a change, as far as the cases that got faster show it.
};

}  // namespace rowbench::suite::gate
