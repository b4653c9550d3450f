#include "bench/analysis/gate/intervals.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "bench/util/statistics.hpp"

namespace rowbench::suite::gate {
namespace {

using Values = std::vector<double>;
using Margins = Estimator::Margins;

double count(const Values& values) { return static_cast<double>(values.size()); }

double mean(const Values& values) { return std::reduce(values.begin(), values.end()) / count(values); }

double sum_of_squares(const Values& values) {
  const double centre = mean(values);
  double sum = 0;
  for (const double value : values) sum += (value - centre) * (value - centre);
  return sum;
}

/// Zero for a single value.
double deviation(const Values& values) {
  return std::sqrt(sum_of_squares(values) / std::max(1.0, count(values) - 1));
}

/// About the least-squares line through at least three evenly spaced values.
double deviation_from_trend(Values values) {
  const double n = count(values), middle = (n - 1) / 2;
  double slope = 0;
  for (std::size_t i = 0; i < values.size(); ++i)
    slope += (static_cast<double>(i) - middle) * values[i] * 12 / (n * (n * n - 1));
  for (std::size_t i = 0; i < values.size(); ++i) values[i] -= slope * static_cast<double>(i);
  return std::sqrt(sum_of_squares(values) / (n - 2));
}

/// The standard error of the difference between the sides' means, if each run has the given noise.
double error_from(double noise, const Evidence& e) {
  return noise * std::sqrt(1 / count(e.base) + 1 / count(e.candidate));
}

/// The least monotone function above Student's lower bound, mean - t * hypot(standard error, other_error).
///
/// Student's bound is the least weighted mean among the weights within t / sqrt(n (n - 1)) of equal ones. It
/// falls as a value rises only where that value's weight is negative, so such values get no weight instead.
/// For 300, 310, 1500 and t = 4.3 it is 300, where Student's is -1010.
double monotone_lower_bound(Values values, double t, double other_error) {
  std::sort(values.begin(), values.end());
  const double n = count(values), squared_radius = t * t / (n * (n - 1));
  const double other_squares = n * (n - 1) * other_error * other_error;
  for (;; values.pop_back()) {
    const double kept = count(values), centre = mean(values);
    const double radius = std::sqrt(std::max(0.0, squared_radius - (1 / kept - 1 / n)));
    const double norm = std::sqrt(sum_of_squares(values) + other_squares);
    if (kept * radius * (values.back() - centre) <= norm) return centre - radius * norm;
  }
}

/// About the mean of at least two values.
Margins monotone_margins(const Values& values, double t, double other_error) {
  Values negated(values.size());
  std::transform(values.begin(), values.end(), negated.begin(), std::negate{});
  return {mean(values) - monotone_lower_bound(values, t, other_error),
          mean(negated) - monotone_lower_bound(negated, t, other_error)};
}

/// About the mean of the runs' medians, at `z` standard errors. A median's bounds are quantiles of its
/// samples, which unlike their spread are monotone. A bare standard error may come of slow samples, so it
/// excuses nothing.
Margins sampling_margins(const std::vector<Scatter>& runs, double z) {
  const auto n = static_cast<double>(runs.size());
  Margins margins;
  for (const Scatter& run : runs) {
    const Values samples(run.samples.begin(), run.samples.end());
    if (samples.size() < 2) {
      margins.above += z * run.sampling_error / std::sqrt(n) / n;
      continue;
    }
    const double reach = std::min(0.5, z / 2 / std::sqrt(n * count(samples))), centre = median(samples);
    margins.below += std::log(centre / quantile(samples, 0.5 - reach)) / n;
    margins.above += std::log(quantile(samples, 0.5 + reach) / centre) / n;
  }
  return margins;
}

// Bonferroni's correction, over cases and looks alike: it holds however they are correlated, and whatever
// rule decides when to stop looking.
double miss_rate_of_each(std::size_t cases, std::size_t looks) {
  return family_miss_rate / static_cast<double>(std::max<std::size_t>(cases, 1) * looks);
}

}  // namespace

Estimator::Estimator(std::span<const Evidence> family, std::size_t looks, double assumed_noise)
    : student_(miss_rate_of_each(family.size(), looks)),
      either_of_two_(miss_rate_of_each(family.size(), looks) / 2),
      assumed_noise_(assumed_noise) {
  Values noises;
  for (const Evidence& evidence : family) {
    if (evidence.base.size() > 1) noises.push_back(deviation(evidence.base));
    borrowed_degrees_ += evidence.base.size() - 1;
  }
  if (!noises.empty()) borrowed_noise_ = quantile(noises, 0.9);
}

Interval Estimator::unpaired(const Evidence& evidence) {
  return interval(evidence, unpaired_base_margin(evidence), candidate_margins(evidence));
}

Interval Estimator::paired(const Evidence& evidence) {
  Values differences(evidence.base.size());
  std::transform(evidence.candidate.begin(), evidence.candidate.end(), evidence.base.begin(),
                 differences.begin(), std::minus{});
  return interval(evidence, paired_base_margin(evidence),
                  monotone_margins(differences, student_.critical_value(differences.size() - 1), 0));
}

double Estimator::unpaired_base_margin(const Evidence& e) {
  const std::size_t degrees = e.base.size() - 1;
  if (degrees == 0) return 0;
  const double noise = deviation(e.base), own = student_.critical_value(degrees) * error_from(noise, e);
  if (e.base.size() >= enough_runs) return own;
  // On its own degrees of freedom alone, a second run would make the interval ten times as wide as one does.
  return std::min(own, student_.critical_value(std::max(degrees, borrowed_degrees_)) *
                           error_from(std::max(noise, borrowed_noise_), e));
}

/// A drift cancels within each pair, so it is no noise. Fitting it costs one of very few degrees of freedom.
double Estimator::paired_base_margin(const Evidence& e) {
  const std::size_t pairs = e.base.size();
  return std::min(either_of_two_.critical_value(pairs - 1) * error_from(deviation(e.base), e),
                  either_of_two_.critical_value(pairs - 2) * error_from(deviation_from_trend(e.base), e));
}

/// For a candidate that is noisier than the base.
Margins Estimator::candidate_margins(const Evidence& e) {
  if (e.candidate.size() == 1) return {};
  const std::size_t runs = e.base.size() + e.candidate.size();
  const std::size_t degrees = runs >= enough_runs ? runs - 2 : std::max(runs - 2, borrowed_degrees_);
  return monotone_margins(e.candidate, student_.critical_value(degrees),
                          deviation(e.base) / std::sqrt(count(e.base)));
}

/// Each end is the furthest of several monotone ones. Runs can agree by luck, or because the timer is coarse,
/// so the assumed noise is always among them.
Interval Estimator::interval(const Evidence& e, double base_margin, Margins of_runs) {
  const double z = student_.critical_value(Student::most_degrees);
  const double least = std::max(base_margin, z * error_from(std::hypot(assumed_noise_, e.sampling_error), e));
  const Margins of_samples = sampling_margins(e.candidate_scatter, z);
  const double of_base_samples = z * e.sampling_error / std::sqrt(count(e.base));
  const double centre = mean(e.candidate) - mean(e.base);
  return {std::exp(centre),
          std::exp(centre - std::max({least, of_runs.below, of_samples.below + of_base_samples})),
          std::exp(centre + std::max({least, of_runs.above, of_samples.above + of_base_samples}))};
}

}  // namespace rowbench::suite::gate
