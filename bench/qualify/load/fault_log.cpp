#include "bench/qualify/load/fault_log.hpp"

#include <algorithm>

namespace rowbench::suite::load {

bool FaultLog::passed(Job& job, const Sms& sms) {
  const std::optional<Difference> seen = rig_.wait();
  if (!seen) return true;
  // A wrong input is nearer to the cause than the results that it spoilt.
  job.check_inputs(arena_.slots()[arena_.slot_of(seen->address)]);
  record(diagnose(rig_, arena_,
                  {job.subject().workload.name(), [&](Memory slot) { job.run_afresh(slot); },
                   rig_.wait().value_or(*seen), sms, job.golden()}));
  return false;
}

void FaultLog::test_pattern(std::span<const Memory> slots, Random noise) {
  for (;;) {
    load::test_pattern(rig_, slots, noise);
    const std::optional<Difference> seen = rig_.wait();
    if (!seen) return;
    const auto attempt = [&](Memory slot) { load::test_pattern(rig_, {&slot, 1}, noise); };
    record(diagnose(rig_, arena_, {"a pattern test of the memory", attempt, *seen, rig_.sms()}));
  }
}

void FaultLog::record(Fault fault) {
  constexpr std::size_t most_faults = 20;
  const auto is_at_the_same_word = [&](const Fault& other) {
    return fault.offset && other.offset == fault.offset;
  };
  if (fault.kind == Fault::Kind::upset && std::ranges::any_of(evidence_.faults, is_at_the_same_word)) {
    fault.kind = Fault::Kind::address;
    fault.detail += ", but that word has been wrong before";
  }
  evidence_.faults.push_back(fault);
  if (fault.kind != Fault::Kind::upset || evidence_.faults.size() == most_faults) throw CannotGoOn{};
}

}  // namespace rowbench::suite::load
