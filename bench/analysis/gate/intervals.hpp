// The gate's statistics. docs/ci.md explains them.
#pragma once

#include <span>
#include <vector>

#include "bench/analysis/gate/student.hpp"

namespace rowbench::suite::gate {

/// The standard deviation of a case's median from one process to the next, in percent, that the gate assumes
/// at the least. With one report a side it is all that the gate knows of that noise.
inline constexpr double process_noise_percent = 1;

/// The chance that any interval of a whole comparison misses its true ratio.
inline constexpr double family_miss_rate = 0.05;

/// A paired comparison first looks at this many pairs, and again after each further one.
inline constexpr std::size_t fewest_pairs = 3;

/// A case that has fewer runs may borrow its noise from the other cases.
inline constexpr std::size_t enough_runs = 8;

/// How one process's samples of a case scatter.
struct Scatter {
  std::span<const double> samples;  ///< Times. Empty if the file has only a summary of them.
  double sampling_error = 0;        ///< Of their median, as a fraction.
};

/// One case's evidence, as logarithms of costs: one for each process.
struct Evidence {
  std::vector<double> base, candidate;
  double sampling_error = 0;  ///< Of a typical one of the base's.
  std::vector<Scatter> candidate_scatter;

  bool has_both_sides() const { return !base.empty() && !candidate.empty(); }
};

/// The candidate's cost over the base's.
struct Interval {
  double ratio, low, high;
};

/// Gives intervals that all hold at once, and that are monotone: neither end of any falls when a run or a
/// sample of the candidate gets slower. Student's interval is not, since one very slow run widens it by more
/// than it moves it. So the noise is measured on the base, and the candidate's own scatter can widen an
/// interval only about as far as its extreme runs and samples.
class Estimator {
 public:
  /// `family` has the cases that can fail the gate, each with a run on both sides. `looks` is how many times
  /// each may be looked at as its evidence grows. `assumed_noise` is a fraction.
  Estimator(std::span<const Evidence> family, std::size_t looks, double assumed_noise);

  Interval unpaired(const Evidence& evidence);

  /// For sides of one length, at least `fewest_pairs`, whose runs of the same index were made together, and
  /// in that order.
  Interval paired(const Evidence& evidence);

  /// How far an interval reaches from its centre, as logarithms.
  struct Margins {
    double below = 0, above = 0;
  };

 private:
  double unpaired_base_margin(const Evidence& evidence);
  double paired_base_margin(const Evidence& evidence);
  Margins candidate_margins(const Evidence& evidence);
  Interval interval(const Evidence& evidence, double base_margin, Margins of_runs);

  Student student_;
  Student either_of_two_;  ///< At half the miss rate, so that the narrower of two intervals may be taken.
  double assumed_noise_;
  double borrowed_noise_ = 0;  ///< That of the family's noisier cases, in the base.
  std::size_t borrowed_degrees_ = 0;
};

}  // namespace rowbench::suite::gate
