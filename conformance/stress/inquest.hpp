#pragma once

#include "conformance/stress/job.hpp"
#include "conformance/stress/load.hpp"

namespace rowbench::suite::stress {

/// Thrown once the evidence has a fault after which there is no point in going on.
struct CannotGoOn {};

/// Waits for checks, and has whatever they find diagnosed and put in the evidence.
class Inquest {
 public:
  Inquest(Rig& rig, const Arena& arena, Evidence& evidence) : rig_(rig), arena_(arena), evidence_(evidence) {}

  /// Whether the checks of a job's launches on those SMs found nothing. If not, some slots are overwritten.
  bool clears(Job& job, const Sms& sms);
  /// Sweeps the slots until they are right.
  void sweep(std::span<const Memory> slots, Random noise);
  /// Throws CannotGoOn, unless it is one of the first few upsets.
  void record(Fault fault);

 private:
  Rig& rig_;
  const Arena& arena_;
  Evidence& evidence_;
};

}  // namespace rowbench::suite::stress
