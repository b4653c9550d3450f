#include "bench/qualify/telemetry/nvml.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace rowbench::suite {
namespace {

// The numbers and layouts of nvml.h, which a machine with only the driver lacks.
constexpr int success = 0, function_not_found = 13, gpu_is_lost = 15, insufficient_power = 8, irq_issue = 11,
              corrupted_inforom = 14, reset_required = 16;
constexpr int corrected = 0, uncorrected = 1, since_load = 0, lifetime = 1;
constexpr int gpu_sensor = 0, memory_maximum = 2, gpu_maximum = 3, sm_clock = 1, memory_clock = 2;
constexpr unsigned memory_temperature_field = 82, recovery_action_field = 230;
constexpr std::uint64_t xid_events = 8, gpu_is_idle = 1, not_available = ~std::uint64_t{0};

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

/// Such a structure begins with its size and its version.
template <class Status>
constexpr unsigned version_1 = sizeof(Status) | 1U << 24;

struct SramStatus {
  unsigned version = version_1<SramStatus>;
  std::array<std::uint64_t, 11> counts{};
  unsigned exceeds_threshold = 0;
};

struct RepairStatus {
  unsigned version = version_1<RepairStatus>, of_a_channel = 0, of_a_tpc = 0;
};

struct UnrepairableStatus {
  unsigned version = version_1<UnrepairableStatus>, is_unrepairable = 0;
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
  statuses_.insert(status);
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
  if (status == success) status = call("nvmlDeviceGetHandleByUUID", uuid.c_str(), &instance_);
  if (status == success) {
    if (call("nvmlDeviceGetDeviceHandleFromMigDeviceHandle", instance_, &gpu_) != success) gpu_ = instance_;
    return;
  }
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
    call("nvmlDeviceValidateInforom", gpu_);
    if (call("nvmlEventSetCreate", &events_) != success ||
        call("nvmlDeviceRegisterEvents", gpu_, xid_events, events_) != success)
      events_ = nullptr;
  }
  Telemetry look = *description_;
  look.readings = {read()};
  look.after = count();
  look.pcie = {ask<int>("nvmlDeviceGetCurrPcieLinkGeneration"), ask<int>("nvmlDeviceGetCurrPcieLinkWidth")};
  look.clock_causes = clock_causes();
  look.other_processes = processes();
  look.xids = take_xids();
  look.alarms = alarms();
  look.lost = statuses_.contains(gpu_is_lost) || statuses_.contains(reset_required);
  return look;
}

std::optional<std::uint64_t> Nvml::clock_reasons() const {
  return ask<std::uint64_t>("nvmlDeviceGetCurrentClocksEventReasons");
}

std::optional<std::vector<Telemetry::ClockCause>> Nvml::clock_causes() {
  const std::optional<std::uint64_t> reasons = clock_reasons();
  if (!reasons) return std::nullopt;
  std::vector<Telemetry::ClockCause> causes = clock_causes_in(*reasons);
  std::map<std::string, std::int64_t> earlier = std::exchange(runs_, {});
  for (Telemetry::ClockCause& cause : causes)
    cause.longest_run = runs_[cause.name] = (*reasons & gpu_is_idle) != 0 ? 0 : earlier[cause.name] + 1;
  return causes;
}

std::optional<std::uint32_t> Nvml::field(unsigned number) const {
  FieldValue answer{.id = number};
  if (call("nvmlDeviceGetFieldValues", gpu_, 1, &answer) != success || answer.status != success)
    return std::nullopt;
  return static_cast<std::uint32_t>(answer.value);
}

std::vector<std::string> Nvml::alarms() const {
  const auto action = field(recovery_action_field).value_or(0);
  const auto repair = ask<RepairStatus>("nvmlDeviceGetRepairStatus").value_or(RepairStatus{});
  std::vector<std::string> raised;
  for (const auto& [is_raised, name] :
       {std::pair{
            ask<SramStatus>("nvmlDeviceGetSramEccErrorStatus").value_or(SramStatus{}).exceeds_threshold != 0,
            "sram_threshold"},
        {ask<UnrepairableStatus>("nvmlDeviceGetUnrepairableMemoryFlag_v1")
                 .value_or(UnrepairableStatus{})
                 .is_unrepairable != 0,
         "unrepairable_memory"},
        {repair.of_a_channel != 0 || repair.of_a_tpc != 0, "repair_pending"},
        {action == 1 || action == 4, "needs_reset"},
        {action == 2, "needs_reboot"},
        {action == 3, "drain_peers"},
        {statuses_.contains(corrupted_inforom), "inforom"},
        {statuses_.contains(insufficient_power), "power_cables"},
        {statuses_.contains(irq_issue), "interrupts"}}) {
    if (is_raised) raised.emplace_back(name);
  }
  return raised;
}

Telemetry::Reading Nvml::read() const {
  const std::optional<std::uint32_t> memory_celsius =
      field(memory_temperature_field);  // It may be 0 for no sensor.
  return {.watts = thousandths(ask<unsigned>("nvmlDeviceGetPowerUsage")),
          .joules = thousandths(ask<std::uint64_t>("nvmlDeviceGetTotalEnergyConsumption")),
          .gpu_celsius = ask<unsigned>("nvmlDeviceGetTemperature", gpu_sensor),
          .memory_celsius = memory_celsius > 0U ? memory_celsius : std::nullopt,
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
  const auto list = [&](const char* function) -> std::optional<std::vector<ProcessInfo>> {
    std::vector<ProcessInfo> listed(1024);
    auto size = static_cast<unsigned>(listed.size());
    if (call(function, instance_, &size, listed.data()) != success) return std::nullopt;
    listed.resize(size);
    return listed;
  };
  const auto computing = list("nvmlDeviceGetComputeRunningProcesses_v3"),
             drawing = list("nvmlDeviceGetGraphicsRunningProcesses_v3");
  if (!computing) return std::nullopt;
  std::vector<Telemetry::Process> all;
  for (const ProcessInfo& process : *computing) {
    if (drawing && std::ranges::count(*drawing, process.pid, &ProcessInfo::pid) > 0) continue;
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
