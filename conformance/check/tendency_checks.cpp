#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include <fstream>
#include <set>
#include <thread>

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

constexpr std::array gauge_names{"the GPU's memory", "the GPU's memory", "the host's heap",
                                 "the host's other mappings"};
using Gauges = std::array<std::int64_t, gauge_names.size()>;

/// The heap counts by what is in use, since fragments can make its extent grow through hundreds of calls.
/// Another allocator than the C library's, such as a sanitizer's, hides that, and its mappings say nothing.
Gauges memory_in_use(const Device& device) {
  std::int64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const auto [whole, pooled] = device.memory_in_use();
  const struct mallinfo2 heap = mallinfo2();
  return {whole, pooled, static_cast<std::int64_t>(heap.uordblks + heap.hblkhd),
          heap.arena == 0
              ? 0
              : pages * sysconf(_SC_PAGESIZE) - static_cast<std::int64_t>(heap.arena + heap.hblkhd)};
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

/// A cache or a pool stops growing. Each batch of calls is twice the last, so a leak also grows faster.
void check_leaks(CaseRunner& runner) {
  constexpr std::int64_t sure_calls = 16, most_calls = 512, least_leak = 16, much = 1 << 30;
  constexpr std::chrono::seconds patience{1};
  const auto start = std::chrono::steady_clock::now();
  const ArithmeticGuard arithmetic(runner.implementation);
  const std::size_t scratch = runner.kept_call->scratch_count();
  const Gauges first = memory_in_use(runner.device());
  Gauges before = first, leaks;
  leaks.fill(INT64_MAX);
  for (std::int64_t calls = 1;; calls *= 2) {
    for (std::int64_t call = 0; call < calls; ++call) runner.kept_call->run();
    const Gauges after = memory_in_use(runner.device());
    for (std::size_t i = 0; i < leaks.size(); ++i)
      leaks[i] = std::min(leaks[i], (after[i] - before[i]) / calls);
    const auto worst = std::ranges::max_element(leaks) - leaks.begin();
    // Scratch that is asked for in each launch is the harness's to keep.
    if (leaks[worst] < least_leak || runner.kept_call->scratch_count() > scratch) return;
    const auto spent = std::chrono::steady_clock::now() - start;
    if (calls == most_calls || (calls > 2 && after[worst] - first[worst] > much) ||
        (calls >= sure_calls && spent > patience)) {
      // Other processes count in the GPU's memory, and other threads in the host's.
      std::this_thread::sleep_for(spent);
      if (std::abs(memory_in_use(runner.device())[worst] - after[worst]) >= leaks[worst]) return;
      throw WrongResult(fmt::format("each of {} calls kept {} bytes more of {}", 2 * calls - 1, leaks[worst],
                                    gauge_names[worst]));
    }
    before = after;
  }
}

}  // namespace rowbench::suite
