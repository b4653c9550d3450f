// The Checker's tests of what an implementation promises beyond right answers.
#include <fmt/format.h>

#include <future>
#include <utility>

#include "conformance/check/checker.hpp"
#include "conformance/check/order_checks.hpp"
#include "conformance/errors.hpp"

namespace rowbench::suite {
namespace {

/// The host compares the results of the checks of order, so a peer meets them only up to this size.
constexpr std::int64_t most_probed_items = 1 << 20;

/// As opposed to a wrong result in the same pass, which no implementation is forgiven.
struct LacksProperty : WrongResult {
  using WrongResult::WrongResult;
};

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

void launch_for_the_same_bits(StagedCall& call, Device&) {
  call.launch();
  call.finish();
  const std::vector<Array> first = call.digests();
  call.rewind();
  call.launch();
  call.finish();
  try {
    require_same_bits(first, call.digests());
  } catch (const LacksProperty&) {
    call.verify();
    throw;
  }
}

void launch_and_watch(StagedCall& call, Device&) {
  call.launch();
  call.finish();
  if (call.saw_padding())
    throw LacksProperty("the operator was given values that are no neighbours in a row");
}

/// The first launch may allocate and load code, which a capture forbids.
void launch_from_a_graph(StagedCall& call, Device& device) {
  call.launch();
  call.finish();
  call.verify();
  try {
    const std::function<void()> replay = device.capture([&] { call.launch(); });
    call.rewind();
    replay();
    call.finish();
    call.verify();
  } catch (const WrongResult& wrong) {
    throw LacksProperty(wrong.what());
  }
}

}  // namespace

std::string Checker::check_properties(const Case& subject) {
  const Promises& promises = subject.implementation->promises;
  std::string findings;
  const auto probe = [&](bool promised, const Pass& pass, const Exercise& exercise,
                         std::string_view finding) {
    if (!promised && subject.implementation->role != Role::peer) return;
    struct Excused {};
    try {
      run_pass(subject, pass, [&](StagedCall& call, Device& device) {
        try {
          exercise(call, device);
        } catch (const LacksProperty&) {
          if (promised) throw;
          throw Excused{};
        }
      });
    } catch (const Excused&) {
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
    named("graph capture", [&] { check_replay(subject); });
  } else {
    probe(false, {"graph capture", Pattern::whole}, launch_from_a_graph,
          "cannot be captured in a CUDA graph");
  }
  if (promises.reentrant) named("three threads at once", [&] { findings += check_threads(subject); });
  return findings + check_order(subject);
}

std::string Checker::check_order(const Case& subject) {
  const Workload& workload = subject.workload;
  const Variant& variant = *workload.variant;
  const Promises& promises = subject.implementation->promises;
  const bool is_probed = subject.implementation->role == Role::peer && workload.type == Type::f32 &&
                         variant.name == workload.primitive->headline_variant && !workload.shape.on_gpu &&
                         workload.shape.items <= most_probed_items;
  const bool has_promise = promises.batch_invariant || promises.monotone || promises.canonical;
  if (!variant.error_bound.contains(workload.type) || !(has_promise || is_probed)) return "";
  if (workload.shape.on_gpu)
    return "was not checked for the order of its operations on inputs that the GPU makes\n";

  const OrderChecks checks(subject, device_for(subject));
  TrialCache& trials = trials_of(subject);
  std::string findings;
  const auto probe = [&](bool promised, std::string_view name, std::string_view finding,
                         const std::function<void()>& check) {
    try {
      if (promised || is_probed) named(std::string(name), check);
    } catch (const WrongResult&) {
      if (promised) throw;
      findings += fmt::format("{}\n", finding);
    }
  };
  if (promises.canonical && !variant.canonical.contains(workload.type)) {
    findings += "was not checked for the canonical order, which this variant lacks in this type\n";
  } else if (promises.canonical) {
    const std::vector<Pattern> patterns = patterns_of(workload);
    const std::size_t at_once = trials.can_make_several() ? patterns.size() : 1;
    for (std::size_t next = 0; next < patterns.size();) {
      for (const Trial& trial : checks.canonical_trials(trials, std::span(patterns).subspan(next, at_once))) {
        probe(true, fmt::format("canonical order, on {}", info_of(patterns[next++]).name), "",
              [&] { checks.require_canonical(trial); });
      }
    }
  }
  probe(promises.batch_invariant, "batch invariance", "gives a row other bits in another batch", [&] {
    const bool has_own_rows = workload.primitive->operand_count == 1 && workload.primitive->independent_rows;
    if (!(has_own_rows && checks.require_batch_invariant(trials.inputs(Pattern::random))) &&
        promises.batch_invariant)
      findings += "was not checked in another batch\n";
  });
  if (variant.running_sums) {
    probe(promises.monotone, "monotone sums",
          "lets a sum of non-negative items decrease, or change at a zero",
          [&] { checks.require_monotone(trials.rows().front(), Random(options_.seed).fork("monotone")); });
  }
  return findings;
}

/// Captures once, and replays on two sets of inputs.
void Checker::check_replay(const Case& subject) {
  Device& device = device_for(subject);
  const bool afresh = std::exchange(prepares_afresh_, false);  // A graph is never prepared again.
  const std::unique_ptr<StagedCall> call = stage(subject, {.draw = Pattern::random});
  prepares_afresh_ = afresh;
  const std::function<void()> replay = device.capture([&] { call->launch(); });
  for (const Pattern pattern : {Pattern::whole, Pattern::random}) {
    call->load(trials_of(subject).exam(*subject.implementation, pattern, device));
    device.synchronize();
    replay();
    call->finish();
    call->verify();
  }
}

/// Two threads have the same inputs, so that their bits can be compared, and the third has others. The
/// second alone must use the harness's scratch.
std::string Checker::check_threads(const Case& subject) {
  constexpr std::array patterns{Pattern::random, Pattern::random, Pattern::whole};
  if (options_.one_thread) return "was not checked from three threads at once, as asked\n";
  if (!trials_of(subject).has_room(device_for(subject), patterns.size()))
    return "was not checked from three threads at once, for lack of memory\n";
  const int launches = subject.workload.shape.placement.in_place ? 1 : 3;
  std::vector<std::unique_ptr<StagedCall>> calls;
  calls.reserve(patterns.size());
  for (const Pattern pattern : patterns)
    calls.push_back(
        stage(subject, {.draw = pattern, .placement = {.pooled_scratch = calls.size() != 1}}, calls.size()));
  std::vector<std::future<void>> threads;
  threads.reserve(calls.size());
  for (const auto& call : calls) {
    threads.push_back(
        std::async(std::launch::async, [&call, launches, &device = device_for(subject, threads.size())] {
          device.attach_thread();
          for (int launch = 0; launch < launches; ++launch) call->launch();
          call->finish();
        }));
  }
  for (std::future<void>& thread : threads) thread.get();
  for (const auto& call : calls) call->verify();
  if (subject.implementation->promises.reproducible)
    require_same_bits(calls[0]->digests(), calls[1]->digests());
  return "";
}

}  // namespace rowbench::suite
