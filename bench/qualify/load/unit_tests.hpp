#pragma once

#include <set>

#include "bench/qualify/load/fault_log.hpp"

namespace rowbench::suite::load {

/// Tests each unit of every SM, and the way to the host and back, on new data each time.
class UnitTests {
 public:
  UnitTests(Rig& rig, FaultLog& faults, Evidence& evidence, std::uint64_t seed)
      : rig_(rig), faults_(faults), evidence_(evidence), random_(Random(seed).fork("units")) {}

  void run();

 private:
  void test(Unit unit, Random random);
  void test_transfers(Random random);

  Rig& rig_;
  FaultLog& faults_;
  Evidence& evidence_;
  Random random_;
  std::uint64_t turns_ = 0;
  std::array<std::set<int>, unit_names.size()> right_sms_;
};

}  // namespace rowbench::suite::load
