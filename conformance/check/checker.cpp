#include "conformance/check/checker.hpp"

#include <fmt/format.h>

#include <utility>

#include "conformance/check/checks.hpp"

namespace rowbench::suite {

namespace {

std::string findings_of(CaseRunner& runner) {
  if (const std::int64_t count = runner.trials.left_out(); count > 0)
    runner.note(fmt::format("{}{}", left_out_finding, count));
  return runner.findings;
}

}  // namespace

std::string Checker::check(const Case& subject) {
  std::string findings;
  retry_with_fresh_preparation(subject, [&](CaseRunner& runner) {
    if (options_.exact_buffers) return void(runner.run(Pattern::whole, {.fence = Fence::exact}));
    run_checks(runner);
    if (runner.prepares_afresh) runner.note("is right only when prepared afresh for each input");
    if (runner.prepares_afresh && runner.device().is_gpu()) runner.note("was not checked on a held stream");
    findings = findings_of(runner);
  });
  return findings;
}

std::string Checker::check_briefly(const Case& subject) {
  std::string findings;
  retry_with_fresh_preparation(subject, [&](CaseRunner& runner) {
    run_brief_checks(runner);
    findings = findings_of(runner);
  });
  return findings;
}

bool Checker::check_launches(const Case& subject,
                             const std::function<void(const NextLaunch&, Device&)>& launches) {
  return retry_with_fresh_preparation(subject, [&](CaseRunner& runner) {
    // A trial costs the CPU more than a launch does, so there the first of `launches` is the one on whole
    // numbers.
    const std::string_view whole = info_of(Pattern::whole).name;
    bool owes_whole = !runner.device().is_gpu();
    if (!owes_whole) named(whole, [&] { runner.run(Pattern::whole); });
    named("preparing", [&] {
      runner.kept_call = runner.stage(Pattern::whole, {.poison = owes_whole ? Placement{}.poison : all_ones});
    });
    std::uint64_t round = 0;
    const NextLaunch next = [&](const std::string& name, const Exercise& exercise) {
      if (std::exchange(owes_whole, false))
        return named(whole, [&] { run_and_verify(*runner.kept_call, exercise); });
      const std::byte poison = round % 2 == 0 ? all_ones : Placement{}.poison;
      const bool is_late = runner.device().is_gpu() && !runner.prepares_afresh;
      named(name, [&] {
        runner.run_again({Pattern::random, round++}, exercise, poison,
                         is_late ? Delivery::by_exercise : Delivery::first);
      });
    };
    if (runner.device().is_gpu()) {
      named(runner.name_of(Pattern::random), [&] {
        runner.run_again({Pattern::random, round++}, &StagedCall::run, all_ones);
      });
      named("stream order", [&] { check_stream_order(runner, {Pattern::random, round++}); });
    }
    launches(next, runner.device());
  });
}

bool Checker::retry_with_fresh_preparation(const Case& subject,
                                           const std::function<void(CaseRunner&)>& checks) {
  const auto attempt = [&](bool prepares_afresh) {
    CaseRunner runner{subject, trials_of(subject), options_, gpu_lanes_, prepares_afresh};
    runner.trials.require_room(runner.device());
    if (const Primitive& primitive = *subject.workload.primitive;
        subject.workload.shape.items > primitive.item_limit)
      throw Skip(fmt::format("{} takes at most {} items here", primitive.name, primitive.item_limit));
    const std::pair variant{subject.workload.variant, subject.workload.type};
    if (const auto& problem = subject.workload.primitive->definition; problem && !vetted_.contains(variant)) {
      problem->start();
      if (subject.implementation->load) subject.implementation->load();
      if (!options_.exact_buffers) vet_problem(subject.workload, runner.device());
      vetted_.insert(variant);
    }
    checks(runner);
    return prepares_afresh;
  };
  try {
    return attempt(false);
  } catch (const NeedsFreshPreparation&) {
    return attempt(true);
  }
}

void Checker::reseed(std::uint64_t seed) {
  options_.seed = seed;
  trials_.reset();
}

TrialCache& Checker::trials_of(const Case& subject) {
  if (!trials_ || trials_->workload().name() != subject.workload.name())
    trials_.emplace(subject.workload, options_.seed, options_.chunk_items);
  return *trials_;
}

}  // namespace rowbench::suite
