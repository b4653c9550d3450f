#pragma once

#include "bench/qualify/load/job.hpp"
#include "bench/qualify/load/load.hpp"

namespace rowbench::suite::load {

/// Thrown once the evidence has a fault after which there is no point in going on.
struct CannotGoOn {};

/// Waits for checks, and has whatever they find diagnosed and put in the evidence.
class FaultLog {
 public:
  FaultLog(Rig& rig, const Arena& arena, Evidence& evidence)
      : rig_(rig), arena_(arena), evidence_(evidence) {}

  /// Whether the checks of a job's launches on those SMs found nothing. If not, some slots are overwritten.
  bool passed(Job& job, const Sms& sms);
  /// Gives the slots a pattern test until they are right.
  void test_pattern(std::span<const Memory> slots, Random noise);
  /// Throws CannotGoOn, unless it is one of the first few upsets.
  void record(Fault fault);

 private:
  Rig& rig_;
  const Arena& arena_;
  Evidence& evidence_;
};

}  // namespace rowbench::suite::load
