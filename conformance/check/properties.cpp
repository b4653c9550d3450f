// The Checker's tests of what an implementation promises beyond right answers.
#include <fmt/format.h>

#include <future>

#include "conformance/check/checker.hpp"
#include "conformance/errors.hpp"
#include "conformance/verify/compare.hpp"

namespace rowbench::suite {
namespace {

void require_same_bits(const std::vector<Array>& first, const std::vector<Array>& second) {
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (const auto offset = find_difference(first[i].bytes(), second[i].bytes())) {
      throw WrongResult(fmt::format("two launches gave different bits in element {} of output {}",
                                    *offset / size_of(first[i].type()), i));
    }
  }
}

void launch_for_the_same_bits(const StagedCall& call, Device&) {
  call.launch();
  call.finish();
  const std::vector<Array> first = call.outputs();
  call.poison_outputs();
  call.launch();
  call.finish();
  require_same_bits(first, call.outputs());
}

void launch_and_watch(const StagedCall& call, Device&) {
  call.launch();
  call.finish();
  if (call.saw_padding()) throw WrongResult("the operator was given values that are no neighbours in a row");
}

/// The first launch may allocate and load code, which a capture forbids.
void launch_from_a_graph(const StagedCall& call, Device& device) {
  call.launch();
  call.finish();
  const std::function<void()> replay = device.capture([&] { call.launch(); });
  call.poison_outputs();
  replay();
  device.synchronize();
}

}  // namespace

std::string Checker::check_properties(const Case& subject) {
  const Promises& promises = subject.implementation->promises;
  std::string findings;
  const auto probe = [&](bool promised, const Pass& pass, const Exercise& exercise,
                         std::string_view finding) {
    if (!promised && subject.implementation->role != Role::peer) return;
    try {
      run_pass(subject, pass, exercise);
    } catch (const WrongResult&) {
      if (promised) throw;
      findings += fmt::format("{}\n", finding);
    }
  };
  if (is_float(subject.workload.type)) {
    probe(promises.reproducible, {"reproducibility", Pattern::random}, launch_for_the_same_bits,
          "gives different bits from run to run");
  }
  if (subject.workload.variant->outputs.back().extent == Output::Extent::padding_flag) {
    probe(promises.no_padding, {"padding", Pattern::whole}, launch_and_watch,
          "applies the operator to padding, or across rows");
  }
  if (promises.capturable) {
    check_replay(subject);
  } else {
    probe(false, {"graph capture", Pattern::whole}, launch_from_a_graph,
          "cannot be captured in a CUDA graph");
  }
  if (promises.reentrant) check_threads(subject);
  return findings;
}

/// Captures once, and replays on two sets of inputs.
void Checker::check_replay(const Case& subject) try {
  Device& device = device_for(subject);
  StagedCall call(subject, trial_for(subject, Pattern::random).problem, device);
  const std::function<void()> replay = device.capture([&] { call.launch(); });
  for (const Pattern pattern : {Pattern::whole, Pattern::random}) {
    const Trial& trial = trial_for(subject, pattern);
    call.replace_inputs(trial.problem);
    call.poison_outputs();
    replay();
    call.finish();
    call.verify(trial);
  }
} catch (const WrongResult& wrong) {
  throw WrongResult(fmt::format("graph capture: {}", wrong.what()));
}

/// Two threads have the same inputs, so that their bits can be compared, and the third has others.
void Checker::check_threads(const Case& subject) try {
  constexpr std::array patterns{Pattern::random, Pattern::random, Pattern::whole};
  constexpr int launches = 3;
  std::deque<StagedCall> calls;
  for (const Pattern pattern : patterns) {
    calls.emplace_back(subject, trial_for(subject, pattern).problem, device_for(subject, calls.size()));
  }
  std::vector<std::future<void>> threads;
  threads.reserve(calls.size());
  for (const StagedCall& call : calls) {
    threads.push_back(std::async(std::launch::async, [&call, &device = device_for(subject, threads.size())] {
      device.attach_thread();
      for (int launch = 0; launch < launches; ++launch) call.launch();
      call.finish();
    }));
  }
  for (std::future<void>& thread : threads) thread.get();
  for (std::size_t i = 0; i < calls.size(); ++i) calls[i].verify(trial_for(subject, patterns[i]));
  if (subject.implementation->promises.reproducible)
    require_same_bits(calls[0].outputs(), calls[1].outputs());
} catch (const WrongResult& wrong) {
  throw WrongResult(fmt::format("three threads at once: {}", wrong.what()));
}

}  // namespace rowbench::suite
