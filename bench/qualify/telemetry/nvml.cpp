#include "bench/qualify/telemetry/nvml.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <array>

namespace rowbench::suite {
namespace {

// The numbers and layouts of nvml.h, which a machine with only the driver lacks.
constexpr int success = 0, function_not_found = 13, gpu_is_lost = 15, reset_required = 16;
constexpr int corrected = 0, uncorrected = 1, since_load = 0, lifetime = 1;
constexpr int gpu_sensor = 0, memory_maximum = 2, gpu_maximum = 3, sm_clock = 1, memory_clock = 2;
constexpr unsigned memory_temperature_field = 82;
constexpr std::uint64_t xid_events = 8, not_available = ~std::uint64_t{0};

struct FieldValue {
  unsigned id, scope;
  std::int64_t timestamp, latency;
  int type, status;
  std::uint64_t value;
};

struct ProcessInfo {
  unsigned pid;
  std::uint64_t memory_bytes;
  unsigned gpu_instance, compute_instance;
};

struct Event {
  void* gpu;
  std::uint64_t type, data;
  unsigned gpu_instance, compute_instance;
};

template <class T>
std::optional<double> thousandths(std::optional<T> value) {
  return value ? std::optional(static_cast<double>(*value) / 1000) : std::nullopt;
}

}  // namespace

template <class... Arguments>
int Nvml::call(const char* function, Arguments... arguments) const {
  void* const address = library_ == nullptr ? nullptr : dlsym(library_, function);
  if (address == nullptr) return function_not_found;
  const int status = reinterpret_cast<int (*)(Arguments...)>(address)(arguments...);
  is_lost_ |= status == gpu_is_lost || status == reset_required;
  return status;
}

template <class T, class... Selectors>
std::optional<T> Nvml::ask(const char* function, Selectors... selectors) const {
  T value{};
  return call(function, gpu_, selectors..., &value) == success ? std::optional(value) : std::nullopt;
}

std::optional<std::string> Nvml::ask_text(const char* function) const {
  std::array<char, 128> text{};
  if (call(function, gpu_, text.data(), unsigned{text.size() - 1}) != success) return std::nullopt;
  return text.data();
}

Nvml::Nvml(const std::string& uuid) : uuid_(uuid), library_(dlopen("libnvidia-ml.so.1", RTLD_NOW)) {
  if (library_ == nullptr) {
    unavailable_ = dlerror();
    return;
  }
  int status = call("nvmlInit_v2");
  if (status == success) status = call("nvmlDeviceGetHandleByUUID", uuid.c_str(), &gpu_);
  if (status == success) return;
  unavailable_ = fmt::format("NVML cannot open the GPU (error {})", status);
  library_ = nullptr;
}

Telemetry Nvml::describe() const {
  return {.unavailable = unavailable_,
          .name = ask_text("nvmlDeviceGetName"),
          .uuid = uuid_,
          .serial = ask_text("nvmlDeviceGetSerial"),
          .part_number = ask_text("nvmlDeviceGetBoardPartNumber"),
          .vbios = ask_text("nvmlDeviceGetVbiosVersion"),
          .power_limit_watts = thousandths(ask<unsigned>("nvmlDeviceGetEnforcedPowerLimit")),
          .default_power_limit_watts = thousandths(ask<unsigned>("nvmlDeviceGetPowerManagementDefaultLimit")),
          .max_sm_mhz = ask<unsigned>("nvmlDeviceGetMaxClockInfo", sm_clock),
          .gpu_celsius_limit = ask<unsigned>("nvmlDeviceGetTemperatureThreshold", gpu_maximum),
          .memory_celsius_limit = ask<unsigned>("nvmlDeviceGetTemperatureThreshold", memory_maximum),
          .pcie_possible = {ask<int>("nvmlDeviceGetMaxPcieLinkGeneration"),
                            ask<int>("nvmlDeviceGetMaxPcieLinkWidth")}};
}

Telemetry Nvml::look() {
  if (!description_) {
    description_ = describe();
    if (int now = 0, next = 0; call("nvmlDeviceGetEccMode", gpu_, &now, &next) == success)
      description_->ecc = now != 0;
    if (call("nvmlEventSetCreate", &events_) != success ||
        call("nvmlDeviceRegisterEvents", gpu_, xid_events, events_) != success)
      events_ = nullptr;
  }
  Telemetry look = *description_;
  look.readings = {read()};
  look.after = count();
  look.pcie = {ask<int>("nvmlDeviceGetCurrPcieLinkGeneration"), ask<int>("nvmlDeviceGetCurrPcieLinkWidth")};
  if (const std::optional<std::uint64_t> reasons = clock_reasons())
    look.clock_causes = clock_causes_in(*reasons);
  look.other_processes = processes();
  look.xids = take_xids();
  look.lost = is_lost_;
  return look;
}

std::optional<std::uint64_t> Nvml::clock_reasons() const {
  return ask<std::uint64_t>("nvmlDeviceGetCurrentClocksEventReasons");
}

/// The field is 32 bits wide. A GPU without the sensor may give 0.
std::optional<double> Nvml::memory_celsius() const {
  FieldValue answer{.id = memory_temperature_field};
  if (call("nvmlDeviceGetFieldValues", gpu_, 1, &answer) != success || answer.status != success)
    return std::nullopt;
  const auto value = static_cast<std::uint32_t>(answer.value);
  return value == 0 ? std::nullopt : std::optional<double>(value);
}

Telemetry::Reading Nvml::read() const {
  return {.watts = thousandths(ask<unsigned>("nvmlDeviceGetPowerUsage")),
          .joules = thousandths(ask<std::uint64_t>("nvmlDeviceGetTotalEnergyConsumption")),
          .gpu_celsius = ask<unsigned>("nvmlDeviceGetTemperature", gpu_sensor),
          .memory_celsius = memory_celsius(),
          .sm_mhz = ask<unsigned>("nvmlDeviceGetClockInfo", sm_clock),
          .memory_mhz = ask<unsigned>("nvmlDeviceGetClockInfo", memory_clock)};
}

Telemetry::Counters Nvml::count() const {
  const auto errors = [&](int kind, int period) {
    return ask<std::int64_t>("nvmlDeviceGetTotalEccErrors", kind, period);
  };
  Telemetry::Counters counters{.ecc_corrected = errors(corrected, since_load),
                               .ecc_uncorrected = errors(uncorrected, since_load),
                               .lifetime_corrected = errors(corrected, lifetime),
                               .lifetime_uncorrected = errors(uncorrected, lifetime),
                               .pcie_replays = ask<unsigned>("nvmlDeviceGetPcieReplayCounter")};
  if (const std::optional<int> pending = ask<int>("nvmlDeviceGetRetiredPagesPendingStatus"))
    counters.retirement_pending = *pending != 0;
  unsigned for_corrected = 0, for_uncorrected = 0, pending = 0, failed = 0;
  if (call("nvmlDeviceGetRemappedRows", gpu_, &for_corrected, &for_uncorrected, &pending, &failed) ==
      success) {
    counters.remapped_rows = std::int64_t{for_corrected} + for_uncorrected;
    counters.remap_pending = pending != 0;
    counters.remap_failed = failed != 0;
  }
  return counters;
}

std::optional<std::vector<Telemetry::Process>> Nvml::processes() const {
  std::vector<ProcessInfo> listed(1024);
  auto size = static_cast<unsigned>(listed.size());
  if (call("nvmlDeviceGetComputeRunningProcesses_v3", gpu_, &size, listed.data()) != success)
    return std::nullopt;
  listed.resize(size);
  std::vector<Telemetry::Process> all;
  for (const ProcessInfo& process : listed) {
    std::array<char, 256> name{};  // It stays empty for a process in another container.
    call("nvmlSystemGetProcessName", process.pid, name.data(), unsigned{name.size() - 1});
    all.push_back({process.pid, name.data()});
    if (process.memory_bytes != not_available) all.back().memory_bytes = process.memory_bytes;
  }
  return all;
}

std::optional<std::vector<std::int64_t>> Nvml::take_xids() {
  constexpr std::size_t most = 100;  // A lost GPU may repeat one for ever.
  if (events_ == nullptr) return std::nullopt;
  std::vector<std::int64_t> xids;
  for (Event event{}; xids.size() < most && call("nvmlEventSetWait_v2", events_, &event, 0U) == success;)
    xids.push_back(static_cast<std::int64_t>(event.data));
  return xids;
}

/// Running into the power limit is how a GPU is meant to behave under load. The four slowdowns protect it.
std::vector<Telemetry::ClockCause> clock_causes_in(std::uint64_t reasons) {
  struct Known {
    std::uint64_t bit;
    const char* name;
    bool is_slowdown;
  };
  constexpr std::array<Known, 8> known{{{0x2, "clock setting", false},
                                        {0x4, "power cap", false},
                                        {0x8, "hardware slowdown", true},
                                        {0x10, "sync boost", false},
                                        {0x20, "thermal slowdown", true},
                                        {0x40, "hardware thermal slowdown", true},
                                        {0x80, "power brake", true},
                                        {0x100, "display clock", false}}};
  std::vector<Telemetry::ClockCause> causes;
  for (const Known& cause : known) {
    if ((reasons & cause.bit) != 0) causes.push_back({cause.name, cause.is_slowdown, 1});
  }
  return causes;
}

}  // namespace rowbench::suite
