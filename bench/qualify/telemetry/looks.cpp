#include "bench/qualify/telemetry/looks.hpp"

#include <algorithm>

#include "bench/report/telemetry.hpp"

namespace rowbench::suite {
namespace {

using Process = Telemetry::Process;

/// Calls `merge(known, item)` for an item whose key is in the list already, and appends the others.
template <class Item, class Key, class Merge>
void unite(std::optional<std::vector<Item>>& list, const std::optional<std::vector<Item>>& more, Key key,
           Merge merge) {
  if (!list || !more) return;
  for (const Item& item : *more) {
    const auto known = std::ranges::find(*list, std::invoke(key, item), key);
    known == list->end() ? list->push_back(item) : merge(*known, item);
  }
}

/// A GPU that has failed may stop answering, which must not undo what it said before.
void advance(Telemetry::Counters& counters, const Telemetry::Counters& later) {
  using C = Telemetry::Counters;
  const auto raise = [&](auto... members) {
    ((counters.*members = std::max(counters.*members, later.*members)), ...);
  };
  raise(&C::ecc_corrected, &C::ecc_uncorrected, &C::lifetime_corrected, &C::lifetime_uncorrected,
        &C::remapped_rows, &C::pcie_replays, &C::remap_pending, &C::remap_failed, &C::retirement_pending);
}

/// What the run knows of these then covers only a part of it.
void note_silence(Telemetry& run, const Telemetry& look) {
  for (const auto& [has_stopped, what] :
       {std::pair{run.after.ecc_uncorrected && !look.after.ecc_uncorrected, "ECC errors"},
        {run.xids && !look.xids, "Xids"},
        {run.clock_causes && !look.clock_causes, "slowdowns"},
        {run.other_processes && !look.other_processes, "other processes"}}) {
    if (has_stopped && !run.unavailable)
      run.unavailable = std::string("NVML stopped answering about ") + what;
  }
}

}  // namespace

void absorb(Telemetry& run, const Telemetry& look) {
  if (run.readings_taken == 0) {
    run = look;
    run.before = look.after;
  } else {
    note_silence(run, look);
    advance(run.after, look.after);
    run.lost |= look.lost;
    run.pcie = {std::max(run.pcie.generation, look.pcie.generation),
                std::max(run.pcie.width, look.pcie.width)};
    unite(run.xids, look.xids, std::identity{}, [](auto&, auto&) {});
    unite(run.alarms, look.alarms, std::identity{}, [](auto&, auto&) {});
    unite(run.other_processes, look.other_processes, &Process::pid, [](Process& known, const Process& seen) {
      known.memory_bytes = std::max(known.memory_bytes, seen.memory_bytes);
    });
    unite(run.clock_causes, look.clock_causes, &Telemetry::ClockCause::name, [](auto& known, auto& seen) {
      ++known.readings;
      known.longest_run = std::max(known.longest_run, seen.longest_run);
    });
    extend_series(run.readings, look.readings.at(0));
  }
  const Telemetry::Reading& reading = look.readings.at(0);
  run.peak_watts = std::max(run.peak_watts, reading.watts);
  run.peak_gpu_celsius = std::max(run.peak_gpu_celsius, reading.gpu_celsius);
  run.peak_memory_celsius = std::max(run.peak_memory_celsius, reading.memory_celsius);
  ++run.readings_taken;
}

void ProcessSieve::keep_others(std::vector<Process>& processes) {
  const auto is_new = [&](const Process& process) { return has_looked_ && !others_.contains(process.pid); };
  auto ours = std::ranges::find_if(
      processes, [&](const Process& process) { return is_new(process) && is_ours_(process.pid); });
  if (ours == processes.end()) ours = std::ranges::find(processes, presumed_ours_, &Process::pid);
  if (ours == processes.end()) ours = std::ranges::find_if(processes, is_new);
  if (ours != processes.end()) {
    presumed_ours_ = ours->pid;
    processes.erase(ours);
  }
  for (const Process& process : processes) others_.insert(process.pid);
  has_looked_ = true;
}

}  // namespace rowbench::suite
