#include "bench/qualify/load/load.hpp"

#include <gmock/gmock.h>

#include <set>

#include "bench/qualify/load/planted.hpp"
#include "bench/tests/support/cpu_rig.hpp"

namespace rowbench::suite::load {
namespace {

using test::CpuRig;
using testing::ElementsAre;
using testing::HasSubstr;
using Kind = Fault::Kind;
using Plant = HardwareFault::Kind;

constexpr std::int64_t slot_bytes = CpuRig::mebibyte / 2;
/// Two for each golden, and one of each primitive on each SM.
constexpr std::int64_t launches_to_prepare = 2 * 10 + 5 * 8;

/// With no time, so that it covers everything once.
Evidence run_once(Rig& rig) {
  static const Catalog catalog = Catalog::built_in();
  LoadOptions options;
  options.mix[2].batches_between = 0;
  return run_load(rig, catalog, options, [](const Evidence&) {});
}

Evidence run_with(const HardwareFault& fault) {
  Planted<CpuRig> rig(fault);
  return run_once(rig);
}

/// Calls `misdeed(rig, result, number)` after each launch.
Evidence run_with(const std::function<void(CpuRig&, Memory, std::int64_t)>& misdeed) {
  struct Meddled : CpuRig {
    std::function<void(CpuRig&, Memory, std::int64_t)> after;
    std::int64_t launches = 0;

    void launch(const Call& call, Memory result) override {
      CpuRig::launch(call, result);
      after(*this, result, launches++);
    }
  } rig;
  rig.after = misdeed;
  return run_once(rig);
}

Fault only_fault(const Evidence& evidence) {
  EXPECT_EQ(evidence.faults.size(), 1);
  return evidence.faults.at(0);
}

TEST(Load, CoversTheFreeMemoryAndEverySmAndCountsEachLaunch) {
  std::int64_t launches = 0;
  std::set<const std::byte*> results;
  const Evidence evidence = run_with([&](CpuRig&, Memory result, std::int64_t) {
    ++launches;
    results.insert(result.data());
  });
  EXPECT_THAT(evidence.faults, testing::IsEmpty());
  EXPECT_EQ(evidence.bytes_covered, 63 * CpuRig::mebibyte);
  EXPECT_EQ(evidence.sms_covered, 8);
  EXPECT_EQ(evidence.launches_verified, launches);
  EXPECT_GE(results.size(), 126);
  EXPECT_THAT(names_of(evidence.phases), ElementsAre("preparing", "steady", "pulsed"));
  ASSERT_EQ(evidence.speeds.size(), 5);
  for (const Evidence::Speed& speed : evidence.speeds) EXPECT_GT(speed.bytes, slot_bytes * 3 / 4);
}

TEST(Load, RefusesAGpuWhoseMemoryIsTaken) {
  CpuRig rig(4 * CpuRig::mebibyte);
  EXPECT_THROW(run_once(rig), Skip);
}

TEST(Load, CountsNoSmThatItCouldNotIsolate) {
  struct Leaky : CpuRig {
    bool confine(const Sms& only, const std::function<void()>& enqueue) override {
      return CpuRig::confine(only, enqueue) && only.front() < 3;
    }
  } rig;
  EXPECT_EQ(run_once(rig).sms_covered, 3);
}

TEST(Load, NamesAStuckBitWhereverAndWheneverItIs) {
  // In a golden, and in another slot; then in inputs and in outputs that are already in use.
  for (const auto& [offset, onset] : {std::pair<std::int64_t, std::int64_t>{0x1230, 0},
                                      {100 * slot_bytes + 0x44, 0},
                                      {40 * slot_bytes - slot_bytes / 8, launches_to_prepare + 1},
                                      {39 * slot_bytes + 0x108, launches_to_prepare + 1}}) {
    const Fault fault = only_fault(run_with({.kind = Plant::address, .onset = onset, .offset = offset}));
    EXPECT_EQ(fault.kind, Kind::address) << fault.detail;
    EXPECT_EQ(fault.offset, offset);
    EXPECT_EQ(fault.bits, 1 << 9);
  }
}

TEST(Load, NamesABadSmThoughItMadeTheFirstAnswersOrFailsOnlyLater) {
  for (const auto& [sm, onset] :
       {std::pair<int, std::int64_t>{0, 0}, {1, 0}, {7, 0}, {5, launches_to_prepare + 30}}) {
    const Fault fault = only_fault(run_with({.kind = Plant::sm, .onset = onset, .sm = sm}));
    EXPECT_EQ(fault.kind, Kind::sm) << fault.detail;
    EXPECT_THAT(fault.sms, ElementsAre(sm));
  }
}

TEST(Load, NamesAnSmThatIsWrongOnlyNowAndThen) {
  const Fault fault = only_fault(run_with([](CpuRig& rig, Memory result, std::int64_t launch) {
    if (launch > launches_to_prepare && launch % 7 == 0 && rig.is_working(6)) result[8] ^= std::byte{4};
  }));
  EXPECT_THAT(fault.sms, ElementsAre(6)) << fault.detail;
}

TEST(Load, SeesOneFlipInAnyKindOfLaunchAndGoesOn) {
  // For a small golden, an SM alone, the second launch for a large golden, a steady round, and a pulse.
  for (const std::int64_t onset : {0, 20, 51, 100, 200}) {
    const Evidence evidence = run_with({.kind = Plant::upset, .onset = onset});
    const Fault fault = only_fault(evidence);
    EXPECT_EQ(fault.kind, Kind::upset) << fault.detail;
    EXPECT_EQ(fault.bits, 1) << fault.detail;
    EXPECT_EQ(evidence.sms_covered, 8);
    EXPECT_EQ(evidence.phases.back().name, "pulsed");
  }
}

TEST(Load, SeesALaunchThatLeavesTheEarlierResultsInPlace) {
  struct Idle : CpuRig {
    std::set<const std::byte*> used;
    std::int64_t launches = 0;
    bool has_idled = false;

    void launch(const Call& call, Memory result) override {
      const bool is_again = ++launches > launches_to_prepare && !used.insert(result.data()).second;
      if (!is_again || std::exchange(has_idled, true)) CpuRig::launch(call, result);
    }
  } rig;
  EXPECT_EQ(only_fault(run_once(rig)).bits, 0xffffffff);
}

TEST(Load, BlamesNothingForAFaultThatIsEverywhere) {
  for (const std::int64_t onset : {std::int64_t{0}, launches_to_prepare}) {
    const Fault fault = only_fault(run_with([=](CpuRig&, Memory result, std::int64_t launch) {
      if (launch >= onset) result[3] ^= std::byte{0x20};
    }));
    EXPECT_EQ(fault.kind, Kind::recurring);
    EXPECT_THAT(fault.detail, HasSubstr(onset == 0 ? "the independent answer" : "on other SMs"));
  }
}

}  // namespace
}  // namespace rowbench::suite::load
