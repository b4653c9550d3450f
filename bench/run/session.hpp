#pragma once

#include <optional>
#include <set>

#include "bench/cases/selection.hpp"
#include "bench/report/report.hpp"
#include "bench/run/workers/supervisor.hpp"
#include "conformance/check/checker.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite {

/// The flags that `run` and `check` share, beyond the selection.
struct SessionOptions {
  std::uint64_t seed = 1;
  std::optional<int> device;
  bool require_gpu = false;
  bool cpu_only = false;
  Supervision supervision;
  bool fail_on_skip = false;
  /// All that the program has, or that kernel files offer, so that a verdict can name those left out.
  std::vector<std::string> primitives;
  std::vector<std::string> left_out;               ///< What the user named, and no case has.
  bool one_thread = false, exact_buffers = false;  ///< As in CheckOptions.
};

/// Throws InputError if the options contradict each other.
void require_consistent(const SessionOptions& options);

/// A GPU that should be used cannot be.
struct UnusableGpu : InputError {
  explicit UnusableGpu(const std::string& cause) : InputError(cause) {}
};

inline bool is_on_gpu(const Case& subject) { return subject.implementation->processor == Processor::gpu; }

/// How the cases ended.
struct Tally {
  std::size_t passed = 0;
  std::size_t passed_on_gpu = 0;
  std::vector<Incident> failed, skipped;
  std::optional<Interrupted> interruption;
  std::size_t unproven = 0;  ///< Passes of the reference, which proves nothing. They are not in `passed`.
  std::size_t skipped_on_gpu = 0, throttled = 0;
  std::set<std::string> untested, untested_on_gpu;  ///< Primitives with no judged case, and `left_out`.
  bool requires_gpu = false, fails_on_skip = false;

  void add_untested(const std::vector<std::string>& names);
  void count(const Case& subject, const Outcome& outcome);
};

/// A list of cases on this machine, seen from the supervisor's process, which never initialises CUDA.
class Session {
 public:
  /// Hears of each outcome, and returns what the progress log should say of it, if anything.
  using Observer = std::function<std::string(const Case&, const Outcome&)>;
  /// Runs in a worker: gives the sink one outcome for each case.
  using Work = std::function<void(std::span<const Case>, Checker&, const OutcomeSink&)>;

  /// Decides whether a GPU is to be used, and says so. Throws UnusableGpu if one should be and cannot be.
  Session(std::vector<Case> cases, const SessionOptions& options, const std::string& program);

  const std::vector<Case>& cases() const { return cases_; }
  const std::optional<DeviceInfo>& gpu() const { return gpu_; }
  /// The selection again, with the shapes that suit this session's GPU.
  void fit_to_gpu(const Catalog& catalog, Selection selection, Purpose purpose);
  /// Keeps every `count`th workload from the `index`th on, each with all its cases, since they share its
  /// trials.
  void keep_shard(int index, int count);

  /// Whether two workers may check such cases at once. On one GPU they would crawl, and each of a problem's
  /// would start a reference.
  bool can_run_beside_its_like(const Case& subject) const;
  /// For a Checker in a worker.
  const CheckOptions& check_options() const { return check_options_; }
  const Tally& tally() const { return tally_; }
  const Supervision& supervision() const { return supervision_; }

  /// Those that the cases need.
  Ceilings measure_ceilings() const;
  /// Of the GPU, if there is one.
  std::optional<Profile> measure_profile() const;

  /// Works through the cases, showing progress, until they are done or the user interrupts.
  void run(const Work& work, const Observer& observer) { run(work, observer, false); }
  /// As that, for work that is not timed: two workers share the cases, if the host has room for both.
  void run_untimed(const Work& work, const Observer& observer) {
    run(work, observer, has_room_for_two_lanes());
  }

 private:
  bool has_both_processors() const;
  bool has_room_for_two_lanes() const;
  Jobs jobs_for(std::vector<Case> cases, const Work& work, bool halves_threads) const;
  void run_in_two_lanes(const Work& work, const OutcomeSink& record) const;
  void run(const Work& work, const Observer& observer, bool in_two_lanes);

  std::vector<Case> cases_;
  Supervision supervision_;
  CheckOptions check_options_;
  std::optional<DeviceInfo> gpu_;
  int sms_ = 0, architecture_ = 0;
  Tally tally_;
};

struct Verdict {
  std::string word;  ///< "pass", "fail" or "cpu_only"
  int exit_code;
  std::string line;
};

/// Only a whole run in which GPU code ran and nothing failed is a pass. `remark` ends the line.
Verdict judge(const Tally& tally, const std::optional<DeviceInfo>& gpu, const std::string& remark = "");

/// Each failure with its reason, then the skips, counted by reason.
std::string describe_incidents(const Tally& tally);

}  // namespace rowbench::suite
