#pragma once

#include <deque>

#include "bench/run/session.hpp"

namespace rowbench::suite {

/// Runs each GPU kernel file under compute-sanitizer's memcheck and racecheck, on a few of its small cases.
/// The two start at once, beside whatever the caller does next, unless something has failed already.
class Sanitizers {
 public:
  Sanitizers(const std::vector<Case>& cases, const Session& session, const Tally& tally);

  /// Adds what they found to the tally. Returns what the verdict's line should end with, if they could not
  /// run.
  std::string await(Tally& tally);

 private:
  std::vector<std::string> names_;  ///< Of the kernel in each job of a lane.
  std::deque<Lane> lanes_;          ///< One for each tool.
  std::string remark_;
};

}  // namespace rowbench::suite
