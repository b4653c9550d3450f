#pragma once

#include <optional>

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
};

/// The command that runs `check` on this case alone.
std::string repeat_command(const Case& subject, const CheckOptions& options);

/// Runs cases and decides whether they are right. It keeps the latest workload's trials, so the cases of one
/// workload should come together. Checks throw WrongResult, GpuError or Skip.
class Checker {
 public:
  /// Launches and finishes a staged call.
  using Exercise = std::function<void(StagedCall&, Device&)>;
  /// Gives one staged call new values, unless its inputs are given, lets an Exercise run it, and checks what
  /// that leaves. A failure begins with the given name.
  using NextLaunch = std::function<void(const std::string& name, const Exercise&)>;

  explicit Checker(CheckOptions options) : options_(std::move(options)) {}

  /// Every check that applies: all value patterns, and each promise of the implementation. Returns the
  /// findings, one a line: what it was seen to lack, of the properties that it does not promise.
  std::string check(const Case& subject);

  /// Later checks draw their inputs from another seed.
  void reseed(std::uint64_t seed);

  /// Checks on whole numbers, and a GPU case on a held stream, then lets `launches` make as many as it likes
  /// on random values. If the implementation turns out to need preparing for each input, it starts again, and
  /// returns true.
  bool check_launches(const Case& subject, const std::function<void(const NextLaunch&, Device&)>& launches);

  /// The trials of the case's workload.
  TrialCache& trials_of(const Case& subject);

 private:
  struct Pass {
    std::string name;
    Draw draw;
    Placement placement;
  };

  /// Begins any failure with the name of its pass.
  static void named(const std::string& name, const std::function<void()>& work);
  /// Each `lane` of a GPU has its own stream.
  Device& device_for(const Case& subject, std::size_t lane = 0);
  bool with_preparation_that_suits(const Case& subject, const std::function<void()>& checks);
  std::unique_ptr<StagedCall> stage(const Case& subject, const Pass& pass, std::size_t lane = 0);
  /// On a call that is staged for the pass; the result is that call.
  std::unique_ptr<StagedCall> run_pass(const Case& subject, const Pass& pass, const Exercise& exercise);
  /// On a call that has run on `earlier` values.
  void run_again(const Case& subject, StagedCall& call, Draw earlier, const Pass& pass,
                 const Exercise& exercise);
  bool is_spot_checked(const Case& subject);
  bool is_stale(const Case& subject, Draw earlier, Draw later);
  void check_stream_order(const Case& subject, StagedCall& call, Draw earlier, Draw draw);
  std::string check_values(const Case& subject);
  std::string check_placements(const Case& subject);
  std::string check_properties(const Case& subject);
  std::string check_order(const Case& subject);
  void check_replay(const Case& subject);
  std::string check_threads(const Case& subject);

  CheckOptions options_;
  std::vector<std::unique_ptr<Device>> gpu_lanes_;
  std::optional<TrialCache> trials_;
  bool prepares_afresh_ = false;  ///< For the case being checked.
};

}  // namespace rowbench::suite
