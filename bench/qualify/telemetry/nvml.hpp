// NVIDIA's management library, loaded at run time, so that the program builds and runs without it.
#pragma once

#include "bench/report/telemetry.hpp"

namespace rowbench::suite {

/// One GPU. It reads, and changes no setting. Without the library or the GPU, everything is unknown.
class Nvml {
 public:
  explicit Nvml(const std::string& uuid);

  /// All that it knows now, with one reading. `other_processes` has every compute process, and `xids` those
  /// since the last look.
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
  std::optional<double> memory_celsius() const;
  std::optional<std::vector<Telemetry::Process>> processes() const;
  std::optional<std::vector<std::int64_t>> take_xids();

  std::string uuid_;
  std::optional<std::string> unavailable_;
  void *library_ = nullptr, *gpu_ = nullptr, *events_ = nullptr;
  std::optional<Telemetry> description_;  ///< What does not change.
  mutable bool is_lost_ = false;
};

/// Why the clock is under its peak, idleness apart, each with one reading.
std::vector<Telemetry::ClockCause> clock_causes_in(std::uint64_t reasons);

}  // namespace rowbench::suite
