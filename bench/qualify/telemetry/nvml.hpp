// NVIDIA's management library, loaded at run time, so that the program builds and runs without it.
#pragma once

#include <map>
#include <set>

#include "bench/report/telemetry.hpp"

namespace rowbench::suite {

/// One GPU. It reads, and changes no setting. Without the library or the GPU, everything is unknown.
class Nvml {
 public:
  explicit Nvml(const std::string& uuid);

  /// All that it knows now, with one reading. `other_processes` has every compute process that draws no
  /// graphics, and `xids` those since the last look.
  Telemetry look();
  /// A mask, for `clock_causes_in`.
  std::optional<std::uint64_t> clock_reasons() const;

 private:
  template <class... Arguments>
  int call(const char* function, Arguments... arguments) const;
  /// By a function that takes the GPU, the `selectors`, and where to put a T.
  template <class T, class... Selectors>
  std::optional<T> ask(const char* function, Selectors... selectors) const;
  std::optional<std::string> ask_text(const char* function) const;

  Telemetry describe() const;
  Telemetry::Reading read() const;
  Telemetry::Counters count() const;
  /// The low 32 bits of a field.
  std::optional<std::uint32_t> field(unsigned number) const;
  std::vector<std::string> alarms() const;
  std::optional<std::vector<Telemetry::ClockCause>> clock_causes();
  std::optional<std::vector<Telemetry::Process>> processes() const;
  std::optional<std::vector<std::int64_t>> take_xids();

  std::string uuid_;
  std::optional<std::string> unavailable_;
  void *library_ = nullptr, *events_ = nullptr;
  void *gpu_ = nullptr,
       *instance_ = nullptr;              ///< They differ under MIG, where only the whole GPU has sensors.
  std::optional<Telemetry> description_;  ///< What does not change.
  mutable std::set<int> statuses_;        ///< Of all calls so far.
  std::map<std::string, std::int64_t> runs_;  ///< For how many looks each cause has held the clock down.
};

/// Why the clock is under its peak, idleness apart, each with one reading.
std::vector<Telemetry::ClockCause> clock_causes_in(std::uint64_t reasons);

}  // namespace rowbench::suite
