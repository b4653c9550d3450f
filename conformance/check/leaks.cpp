#include "conformance/check/leaks.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include <fstream>
#include <thread>

#include "conformance/check/checks.hpp"

namespace rowbench::suite {
namespace {

constexpr std::array gauge_names{"the GPU's memory", "the GPU's memory", "the host's heap",
                                 "the host's other mappings"};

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

constexpr std::int64_t least_leak = 16;

/// A cache or a pool stops growing, so the batches double until there have been enough calls to fill one.
std::optional<Leak> find_growth(const std::function<void()>& call, const std::function<Gauges()>& read) {
  constexpr std::int64_t sure_batch = 16, largest_batch = 512, much = 1 << 30;
  const auto out_of_patience = std::chrono::steady_clock::now() + std::chrono::seconds{1};
  Gauges before = read(), per_call;
  per_call.fill(INT64_MAX);
  for (std::int64_t batch = 1;; batch *= 2) {
    for (std::int64_t i = 0; i < batch; ++i) call();
    const Gauges after = read();
    for (std::size_t i = 0; i < per_call.size(); ++i)
      per_call[i] = std::min(per_call[i], (after[i] - before[i]) / batch);
    const auto worst = static_cast<std::size_t>(std::ranges::max_element(per_call) - per_call.begin());
    const Leak leak{worst, 2 * batch - 1, per_call[worst]};
    if (leak.bytes_per_call < least_leak) return std::nullopt;
    if (batch == largest_batch || (batch > 2 && leak.calls * leak.bytes_per_call > much) ||
        (batch >= sure_batch && std::chrono::steady_clock::now() > out_of_patience))
      return leak;
    before = after;
  }
}

}  // namespace

/// Others' allocations can coincide with a few batches. So the growth must also stop in each of several
/// pauses, and start again with the shorter batch that follows it.
std::optional<Leak> find_leak(const std::function<void()>& call, const std::function<Gauges()>& read) {
  constexpr int rounds = 8;
  const auto start = std::chrono::steady_clock::now();
  const std::optional<Leak> leak = find_growth(call, read);
  if (!leak) return std::nullopt;
  const auto pause = (std::chrono::steady_clock::now() - start) / 4;
  const std::int64_t batch = std::max<std::int64_t>(1, leak->calls / 15);
  std::int64_t level = read()[leak->gauge];
  for (int round = 0; round < rounds; ++round) {
    std::this_thread::sleep_for(pause);
    const std::int64_t paused = read()[leak->gauge];
    if (std::abs(paused - level) >= leak->bytes_per_call) return std::nullopt;
    for (std::int64_t i = 0; i < batch; ++i) call();
    level = read()[leak->gauge];
    if (level - paused < least_leak * batch) return std::nullopt;
  }
  return leak;
}

void check_leaks(CaseRunner& runner) {
  const ArithmeticGuard arithmetic(runner.implementation);
  StagedCall& call = *runner.kept_call;
  const std::size_t scratch = call.scratch_count();
  // Scratch that is asked for in each launch is the harness's to keep. Zeros end the search.
  const auto read = [&] {
    return call.scratch_count() > scratch ? Gauges{} : memory_in_use(runner.device());
  };
  if (const std::optional<Leak> leak = find_leak([&] { call.run(); }, read))
    throw WrongResult(fmt::format("each of {} calls kept {} bytes more of {}", leak->calls,
                                  leak->bytes_per_call, gauge_names[leak->gauge]));
}

}  // namespace rowbench::suite
