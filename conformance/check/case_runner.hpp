#pragma once

#include "conformance/check/staged_call.hpp"
#include "conformance/verify/trial_cache.hpp"

namespace rowbench::suite {

struct CheckOptions {
  std::uint64_t seed = 1;
  std::optional<int> gpu;            ///< The GPU to use; without one, GPU cases are skipped.
  std::string why_no_gpu;            ///< The reason given for those skips.
  std::string program = "rowbench";  ///< How the command that repeats a failure begins.
  std::int64_t chunk_items = 0;      ///< If given, inputs of any size come in chunks, as huge ones do.
  bool one_thread = false;           ///< Leaves out the check of `reentrant`, with a finding.
  bool exact_buffers = false;        ///< Only launches each case, in buffers that a sanitizer can watch.
};

/// The results may be right, but the implementation lacks what a promise would claim.
struct LacksProperty : WrongResult {
  using WrongResult::WrongResult;
};

/// Thrown once an implementation has proved right only when it is prepared for each input.
struct NeedsFreshPreparation {};

/// Launches and finishes a staged call.
using Exercise = std::function<void(StagedCall&)>;

/// Who gives a call its new inputs.
enum class Delivery { first, by_exercise };

/// Runs `work`, and begins any failure with the name.
void named(std::string_view name, const std::function<void()>& work);

/// All that a check needs of one case: its inputs and answers, and calls staged on them.
struct CaseRunner {
  const Case& subject;
  TrialCache& trials;
  const CheckOptions& options;
  std::vector<std::unique_ptr<Device>>& gpu_lanes;  ///< Each has its own stream. They are opened as needed.
  bool prepares_afresh = false;

  const Workload& workload = subject.workload;
  const Variant& variant = *workload.variant;
  const Implementation& implementation = *subject.implementation;
  const Promises& promises = implementation.promises;

  std::unique_ptr<StagedCall> kept_call;  ///< The one that `run_again` runs.
  Draw kept_values;                       ///< Those that it has.
  std::string findings;                   ///< One a line.

  Device& device(std::size_t lane = 0);
  TestData data(Draw draw, std::size_t lane = 0);
  /// Of the check on such values.
  std::string_view name_of(Pattern pattern) const;
  std::unique_ptr<StagedCall> stage(Draw draw, Placement placement = {}, std::size_t lane = 0);

  /// Stages a call, exercises it and verifies it.
  std::unique_ptr<StagedCall> run(Draw draw, Placement placement = {},
                                  const Exercise& exercise = &StagedCall::run);
  /// The same with new values in the kept call, so that whatever it keeps of earlier ones shows.
  void run_again(Draw draw, const Exercise& exercise = &StagedCall::run,
                 std::byte poison = Placement{}.poison, Delivery delivery = Delivery::first);

  /// Adds a finding, unless it is there.
  void note(std::string_view finding);
};

/// Exercises a call, and verifies it.
void run_and_verify(StagedCall& call, const Exercise& exercise);

}  // namespace rowbench::suite
