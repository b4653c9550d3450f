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
};

/// The command that runs `check` on this case alone.
std::string repeat_command(const Case& subject, const CheckOptions& options);

/// Runs cases and decides whether they are right. It keeps the latest workload's trials, so the cases of one
/// workload should come together. Checks throw WrongResult, GpuError or Skip.
class Checker {
 public:
  /// Launches a staged call as often as it likes.
  using Exercise = std::function<void(const StagedCall&, Device&)>;

  explicit Checker(CheckOptions options) : options_(std::move(options)) {}

  /// Every check that applies: all value patterns, and each promise of the implementation. Returns the
  /// findings, one a line: what a peer was seen to lack, of the properties that it does not promise.
  std::string check(const Case& subject);

  /// Later checks draw their inputs from another seed.
  void reseed(std::uint64_t seed);

  /// Checks on whole numbers, then lets `exercise` run the case on random values and checks what it leaves.
  /// The buffers lie as the shape's modifier says, so the call must be rewound between launches.
  void check_around(const Case& subject, const Exercise& exercise);

  /// The trials of the case's workload.
  TrialCache& trials_of(const Case& subject);

 private:
  struct Pass {
    std::string_view name;
    Pattern pattern;
    Placement placement;
  };

  /// Each `lane` of a GPU has its own stream.
  Device& device_for(const Case& subject, std::size_t lane = 0);
  std::unique_ptr<StagedCall> stage(const Case& subject, const Pass& pass, std::size_t lane = 0);
  void run_pass(const Case& subject, const Pass& pass, const Exercise& exercise);
  void check_placements(const Case& subject);
  std::string check_properties(const Case& subject);
  void check_replay(const Case& subject);
  std::string check_threads(const Case& subject);

  CheckOptions options_;
  std::vector<std::unique_ptr<Device>> gpu_lanes_;
  std::optional<TrialCache> trials_;
};

}  // namespace rowbench::suite
