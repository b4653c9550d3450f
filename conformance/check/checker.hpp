#pragma once

#include <set>

#include "conformance/check/case_runner.hpp"

namespace rowbench::suite {

/// The command that runs `check` on this case alone.
std::string repeat_command(const Case& subject, const CheckOptions& options);

/// Begins the finding that ends with the number of a problem's answers that were left out.
inline constexpr std::string_view left_out_finding = "left out ";

/// Runs cases and decides whether they are right. It keeps the latest workload's trials, so the cases of one
/// workload should come together. Checks throw WrongResult, GpuError or Skip.
class Checker {
 public:
  /// Gives one staged call new values, lets an Exercise `deliver` them and run it, and checks what
  /// that leaves. A failure begins with the given name.
  using NextLaunch = std::function<void(const std::string& name, const Exercise&)>;

  explicit Checker(CheckOptions options) : options_(std::move(options)) {}

  /// Every check that applies. Returns the findings, one a line: what the implementation was seen to lack, of
  /// the properties that it does not promise.
  std::string check(const Case& subject);

  /// Only those on a few kinds of value, which cost a fifth as much.
  std::string check_briefly(const Case& subject);

  /// Later checks draw their inputs from another seed.
  void reseed(std::uint64_t seed);

  /// Checks on whole numbers, and a GPU case on a held stream, then lets `launches` make as many as it likes
  /// on random values. If the implementation turns out to need preparing for each input, it starts again, and
  /// returns true.
  bool check_launches(const Case& subject, const std::function<void(const NextLaunch&, Device&)>& launches);

  /// The trials of the case's workload.
  TrialCache& trials_of(const Case& subject);

 private:
  bool retry_with_fresh_preparation(const Case& subject, const std::function<void(CaseRunner&)>& checks);

  CheckOptions options_;
  std::vector<std::unique_ptr<Device>> gpu_lanes_;
  std::optional<TrialCache> trials_;
  std::set<std::pair<const Variant*, Type>> vetted_;  ///< Of problems.
};

}  // namespace rowbench::suite
