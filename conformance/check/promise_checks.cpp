// The checks of what an implementation promises beyond right answers.
#include <fmt/format.h>

#include <future>
#include <utility>

#include "conformance/check/checks.hpp"

namespace rowbench::suite {
namespace {

void require_same_bits(const std::vector<Array>& first, const std::vector<Array>& second) {
  for (std::size_t i = 0; i < first.size(); ++i) {
    const std::span words(first[i].data<std::uint64_t>(), first[i].count());
    const auto same =
        std::mismatch(words.begin(), words.end(), second[i].data<std::uint64_t>()).first - words.begin();
    if (same == first[i].count()) continue;
    throw LacksProperty(
        fmt::format("two launches gave different bits in element {} of output {}{}", same, i,
                    first[i].count() < digest_length ? "" : ", or a multiple of 2^22 past it"));
  }
}

/// Captures once, and replays on two sets of inputs.
void check_replay(CaseRunner& runner) {
  const bool afresh = std::exchange(runner.prepares_afresh, false);  // A graph is never prepared again.
  const std::unique_ptr<StagedCall> call = runner.stage(Pattern::random);
  runner.prepares_afresh = afresh;
  const std::function<void()> replay = runner.device().capture([&] { call->launch(); });
  for (const Pattern pattern : {Pattern::whole, Pattern::random}) {
    call->load(runner.data(pattern));
    runner.device().synchronize();
    replay();
    call->finish();
    call->verify();
  }
}

/// A peer's first launch may allocate and load code, which a capture forbids.
void launch_and_then_capture(StagedCall& call) {
  call.run();
  call.verify();
  try {
    const std::function<void()> replay = call.device().capture([&] { call.launch(); });
    call.rewind();
    replay();
    call.finish();
    call.verify();
  } catch (const WrongResult& wrong) {
    throw LacksProperty(wrong.what());
  }
}

}  // namespace

void check_same_bits(CaseRunner& runner) {
  std::vector<Array> first;
  const std::unique_ptr<StagedCall> done = runner.run(Pattern::random, {}, [&](StagedCall& call) {
    call.run();
    first = call.digests();
    call.rewind();
    call.run();
  });
  require_same_bits(first, done->digests());
}

void check_padding(CaseRunner& runner) {
  runner.run(Pattern::whole, {}, [](StagedCall& call) {
    call.run();
    if (call.saw_padding())
      throw LacksProperty("the operator was given values that are no neighbours in a row");
  });
}

void check_graph_capture(CaseRunner& runner) {
  if (runner.promises.capturable) return check_replay(runner);
  runner.run(Pattern::whole, {}, launch_and_then_capture);
}

/// Two threads have the same inputs, so that their bits can be compared, and the third has others. The
/// second alone must use the harness's scratch.
void check_threads(CaseRunner& runner) {
  constexpr std::array patterns{Pattern::random, Pattern::random, Pattern::whole};
  if (runner.options.one_thread) return runner.note("was not checked from three threads at once, as asked");
  if (!runner.trials.has_room(runner.device(), patterns.size()))
    return runner.note("was not checked from three threads at once, for lack of memory");
  const int launches = runner.workload.shape.placement.in_place ? 1 : 3;
  std::array<std::unique_ptr<StagedCall>, patterns.size()> calls;
  std::array<std::future<void>, patterns.size()> threads;
  for (std::size_t i = 0; i < calls.size(); ++i)
    calls[i] = runner.stage(patterns[i], {.pooled_scratch = i != 1}, i);
  for (std::size_t i = 0; i < calls.size(); ++i) {
    threads[i] = std::async(std::launch::async, [&call = *calls[i], launches] {
      call.device().attach_thread();
      for (int launch = 0; launch < launches; ++launch) call.launch();
      call.finish();
    });
  }
  for (std::future<void>& thread : threads) thread.get();
  for (const auto& call : calls) call->verify();
  if (runner.promises.reproducible) require_same_bits(calls[0]->digests(), calls[1]->digests());
}

}  // namespace rowbench::suite
