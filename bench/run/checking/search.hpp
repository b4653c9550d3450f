// Checking drawn cases until one fails, and then looking for a smaller shape that fails too.
#pragma once

#include "bench/run/checking/findings.hpp"
#include "bench/run/checking/random_cases.hpp"
#include "bench/run/session.hpp"

namespace rowbench::suite {

struct Search {
  const Session& session;
  std::string (Checker::*check)(const Case&);
  std::size_t count;
  std::function<DrawnCase(std::size_t index)> draw;
  /// Asked after each case.
  std::function<bool()> goes_on = [] { return true; };
  bool in_two_lanes = false;

  void run(Tally& tally, CheckFindings& findings) const;
};

}  // namespace rowbench::suite
