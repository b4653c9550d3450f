#include "bench/analysis/gate/intervals.hpp"

#include <numbers>

namespace rowbench::suite::gate {
namespace {

using analysis::Noise;

/// A case that is faster by more counts as this much noise, since it may really be.
constexpr double most_noise_of_a_gain = 0.1;
/// Fewer are filled up with quiet ones, or one real gain among three would hide any slowdown.
constexpr std::size_t least_cases_for_gains = 16;

double count(const Values& values) { return static_cast<double>(values.size()); }

/// Of an even number of values, the lower of the middle two.
double low_median(const Values& values) {
  return quantile(values, values.size() % 2 == 1 ? 0.5 : 0.5 - 0.5 / (count(values) - 1));
}

/// The variance of a median, where each of `values` has a variance of 1.
double variance_of_median(const Values& values) {
  return (values.size() <= 2 ? 1 : std::numbers::pi / 2) / count(values);
}

/// The quantile that lies `z` standard errors from the median of so many values, whatever their distribution.
double bound_of_median(const Values& values, double z, double how_many) {
  return quantile(values, std::clamp(0.5 + z / 2 / std::sqrt(how_many), 0.0, 1.0));
}

/// A steady drift cancels within each pair, so it is no noise.
Noise noise_of_base(const Evidence& evidence) {
  return evidence.is_paired ? Noise::of_differences(analysis::differences_of(evidence.base))
                            : Noise::of(analysis::undisturbed(evidence.base));
}

/// What each run of the candidate is held against.
Values references_of(const Evidence& evidence) {
  return evidence.is_paired ? evidence.base : Values(evidence.candidate.size(), median(evidence.base));
}

}  // namespace

// Bonferroni's correction, over cases and looks alike: it holds however they are correlated, and whatever
// rule decides when to stop looking.
Estimator::Estimator(std::span<const Evidence> family, std::size_t looks, double assumed_noise)
    : student_(family_miss_rate / static_cast<double>(std::max<std::size_t>(family.size(), 1) * looks)),
      assumed_noise_(assumed_noise) {
  for (const Evidence& evidence : family) {
    pooled_ += noise_of_base(evidence);
    const double change = median(evidence.candidate) - median(evidence.base);
    gains_ += {2 * std::pow(std::clamp(-change, 0.0, most_noise_of_a_gain), 2), 1};
  }
  gains_.degrees = std::max(gains_.degrees, least_cases_for_gains);
}

double Estimator::margin_of(const Evidence& e, double z) {
  const Noise own = noise_of_base(e);
  const double t = student_.critical_value(std::max({pooled_.degrees, own.degrees, std::size_t{1}}));
  return std::max(t * std::max(own.deviation(), pooled_.deviation()),
                  z * std::hypot(assumed_noise_, e.sampling_error)) *
         std::sqrt(variance_of_median(e.base) + variance_of_median(e.candidate));
}

Interval Estimator::interval_of(const Evidence& e) {
  const double z = student_.critical_value(Student::most_degrees), runs = count(e.candidate);
  const Values references = references_of(e);
  // Each run's change, and the least and the most that its samples allow.
  Values changes, least, most;
  for (std::size_t run = 0; run < e.candidate.size(); ++run) {
    const Values samples(e.candidate_scatter[run].samples.begin(), e.candidate_scatter[run].samples.end());
    const auto reach = [&](double errors) {
      if (samples.size() < 2)
        return std::max(errors, 0.0) * e.candidate_scatter[run].sampling_error / std::sqrt(runs);
      return std::log(bound_of_median(samples, errors, runs * count(samples)) / median(samples));
    };
    changes.push_back(e.candidate[run] - references[run]);
    least.push_back(changes.back() + reach(-z));
    most.push_back(changes.back() + reach(z));
  }

  const double margin = margin_of(e, z), of_samples = z * e.sampling_error / std::sqrt(count(e.base));
  double below = margin;
  if (e.base.size() == 1)
    below = std::max(below, student_.critical_value(gains_.degrees) * gains_.deviation());
  // The median of a case with two modes may fall in either, however many runs it has.
  if (const Values usual = analysis::undisturbed(e.base); !e.is_paired)
    below = std::max(below, bound_of_median(usual, z, count(usual)) - references.front());
  const double centre = median(changes);
  return {
      std::exp(centre), std::exp(std::min(low_median(changes) - below, low_median(least) - of_samples)),
      std::exp(std::max({centre + margin, bound_of_median(changes, z, runs), median(most) + of_samples}))};
}

}  // namespace rowbench::suite::gate
