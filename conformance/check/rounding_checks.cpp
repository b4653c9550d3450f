#include <fmt/format.h>

#include <set>

#include "conformance/check/checks.hpp"
#include "conformance/verify/view.hpp"

namespace rowbench::suite {
namespace {

using oracle::View;

/// Rounding to nearest gives the answer itself in fifteen of sixteen of the results that are counted, and any
/// other rounding gives its neighbour in half.
void require_unbiased(const Output& output, View expected, View bounds, View found) {
  constexpr double largest_lean = 0.15;
  double counted = 0, up = 0, outward = 0;
  for (std::int64_t i = 0; i < expected.last; ++i) {
    const double answer = expected.real(i), error = found.real(i) - answer;
    if (!(64 * bounds.real(i) <= spacing_of(expected.type).relative * std::fabs(answer))) continue;
    ++counted;
    if (error == 0 || !std::isfinite(error)) continue;
    up += std::copysign(1.0, error);
    outward += std::copysign(1.0, error) * std::copysign(1.0, answer);
  }
  const double lean = std::max(std::fabs(up), std::fabs(outward)) / counted;
  if (counted < fewest_roundings || lean <= largest_lean) return;
  const char* way = std::fabs(up) > std::fabs(outward) ? (up > 0 ? "up" : "down")
                                                       : (outward > 0 ? "away from zero" : "toward zero");
  throw WrongResult(fmt::format("output '{}': {:.0f}% of {} results are rounded {}, and not to nearest",
                                output.name, 100 * lean, counted, way));
}

/// Results that share a rounded factor may all lean one way too. But they lean by a share of themselves and
/// not of their spacing, so about a tenth of them differ from the truncated answers.
bool is_truncated(View truncated, View kinds, View found) {
  constexpr std::size_t fewest_values = 64;
  for (const double kind : {1, 2}) {
    double counted = 0, alike = 0;
    std::set<double> values;
    for (std::int64_t i = 0; i < truncated.last; ++i) {
      if (kinds.real(i) != kind) continue;
      ++counted;
      if (found.real(i) == truncated.real(i)) ++alike;
      values.insert(truncated.real(i));
    }
    if (values.size() < fewest_values || alike < 0.98 * counted) return false;
  }
  return true;
}

}  // namespace

void check_rounding(CaseRunner& runner) {
  const Trial trial = runner.trials.trial(Pattern::random);
  runner.run_again(Pattern::random);
  const std::vector<Array> found = runner.kept_call->results();
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (trial.error_bounds[i].count() == 0) continue;
    require_unbiased(runner.variant.outputs[i], View::of(trial.expected[i]), View::of(trial.error_bounds[i]),
                     View::of(found[i]));
  }
}

void check_truncation(CaseRunner& runner) {
  runner.run_again(Pattern::random);
  const Trial trial = runner.trials.truncated_answers(Pattern::random);
  const std::vector<Array> found = runner.kept_call->outputs();
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (is_truncated(View::of(trial.expected[i]), View::of(trial.error_bounds[i]), View::of(found[i])))
      throw WrongResult(fmt::format("output '{}' is rounded toward zero, and not to nearest",
                                    runner.data(Pattern::random).signature->outputs[i].name));
  }
}

}  // namespace rowbench::suite
