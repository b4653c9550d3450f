#pragma once

#include <functional>
#include <string>

namespace rowbench::suite {

/// How one case ended.
struct Outcome {
  enum class Status { passed, failed, skipped };

  Status status = Status::passed;
  std::string detail;  ///< The reason for a failure or a skip; for a pass, whatever the work returned.
  bool spoils_process = false;  ///< After a GPU error, the next case needs a new process.
  double seconds = 0;           ///< How long the case took, where that was measured.
  bool ends_run = false;        ///< It failed by UnfitProblem.
};

using OutcomeSink = std::function<void(const Outcome&)>;

/// Runs `work`, and turns what it returns or throws into an outcome.
Outcome outcome_of(const std::function<std::string()>& work);

}  // namespace rowbench::suite
