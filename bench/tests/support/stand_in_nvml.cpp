// A libnvidia-ml.so.1 for a sound GPU that draws 600 W. STAND_IN_NVML changes its answers: "xid=79" for good,
// "ecc_uncorrected=0>2" from the third time that it is asked, "serial=-" to say that it is not supported, and
// "power=error8" for that status.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <sstream>

namespace {

constexpr int success = 0, not_supported = 3, timeout = 10, gpu_is_lost = 15;

std::string setting_of(const std::string& key, std::string setting) {
  const char* const scenario = std::getenv("STAND_IN_NVML");
  std::istringstream words(scenario == nullptr ? "" : scenario);
  for (std::string word; words >> word;) {
    if (word.starts_with(key + '=')) setting = word.substr(key.size() + 1);
  }
  return setting;
}

template <class T>
int answer(const std::string& key, std::int64_t usual, T* value) {
  static std::map<std::string, int> times_asked;
  std::string setting = setting_of(key, std::to_string(usual));
  if (const std::size_t arrow = setting.find('>'); arrow != std::string::npos)
    setting = ++times_asked[key] < 3 ? setting.substr(0, arrow) : setting.substr(arrow + 1);
  if (setting == "crash") std::abort();
  if (setting.starts_with("error")) return std::stoi(setting.substr(5));
  if (setting == "-" || setting == "lost") return setting == "-" ? not_supported : gpu_is_lost;
  *value = static_cast<T>(std::stoll(setting, nullptr, 0));
  return success;
}

int answer_text(const std::string& key, const char* usual, char* text, unsigned size) {
  int unused = 0;
  std::snprintf(text, size, "%s", usual);
  return answer(key, 0, &unused);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are NVML's.
extern "C" {

int nvmlInit_v2() { return success; }
int nvmlDeviceGetHandleByUUID(const char*, void**) { return success; }
int nvmlDeviceGetName(void*, char* text, unsigned size) {
  std::string model = setting_of("model", "Stand-in");
  std::replace(model.begin(), model.end(), '_', ' ');
  return answer_text("name", model.c_str(), text, size);
}
int nvmlDeviceGetSerial(void*, char* text, unsigned size) {
  return answer_text("serial", "1650001", text, size);
}
int nvmlDeviceGetVbiosVersion(void*, char* text, unsigned size) {
  return answer_text("vbios", "96.00", text, size);
}
int nvmlSystemGetProcessName(unsigned, char* text, unsigned size) {
  return answer_text("process_name", "train.py", text, size);
}

/// With "mig=1" the handle is an instance's, which has no ECC counters. The whole GPU's is not null.
int nvmlDeviceGetDeviceHandleFromMigDeviceHandle(void*, void** whole) {
  *whole = static_cast<void*>(whole);
  return setting_of("mig", "0") == "1" ? success : not_supported;
}

/// Each of these structures must give its size and version.
int nvmlDeviceGetSramEccErrorStatus(void*, unsigned* status) {
  return status[0] != 0x1000068 ? not_supported : answer("sram", 0, status + 24);
}
int nvmlDeviceGetRepairStatus(void*, unsigned* status) {
  return status[0] != 0x100000c ? not_supported : answer("tpc_repair", 0, status + 2);
}
int nvmlDeviceGetUnrepairableMemoryFlag_v1(void*, unsigned* status) {
  return status[0] != 0x1000008 ? not_supported : answer("unrepairable", 0, status + 1);
}
int nvmlDeviceGetFieldValues(void*, int, unsigned* field) {
  return answer(field[0] == 230 ? "recovery" : "memory_celsius", 0, field + 8);
}
int nvmlDeviceValidateInforom(void*) {
  int unused = 0;
  return answer("inforom", 0, &unused);
}

int nvmlDeviceGetEnforcedPowerLimit(void*, unsigned* value) { return answer("power_limit", 700'000, value); }
int nvmlDeviceGetPowerManagementDefaultLimit(void*, unsigned* value) {
  return answer("default_limit", 700'000, value);
}
int nvmlDeviceGetPowerUsage(void*, unsigned* value) { return answer("power", 600'000, value); }
int nvmlDeviceGetTotalEnergyConsumption(void*, std::uint64_t* value) {
  return answer("energy",
                600 * (std::chrono::steady_clock::now().time_since_epoch() / std::chrono::milliseconds(1)),
                value);
}
int nvmlDeviceGetTemperature(void*, int, unsigned* value) { return answer("celsius", 60, value); }
int nvmlDeviceGetTemperatureThreshold(void*, int kind, unsigned* value) {
  return answer("threshold", kind == 3 ? 87 : 95, value);
}
int nvmlDeviceGetClockInfo(void*, int clock, unsigned* value) {
  return answer("mhz", clock == 1 ? 1980 : 2619, value);
}
int nvmlDeviceGetCurrentClocksEventReasons(void*, std::uint64_t* value) {
  return answer("reasons", 0, value);
}

int nvmlDeviceGetEccMode(void*, int* now, int*) { return answer("ecc", 1, now); }
int nvmlDeviceGetTotalEccErrors(void* gpu, int kind, int period, std::int64_t* value) {
  if (gpu == nullptr && setting_of("mig", "0") == "1") return not_supported;
  return answer(std::string(period == 0 ? "ecc" : "lifetime") + (kind == 0 ? "_corrected" : "_uncorrected"),
                0, value);
}
int nvmlDeviceGetRemappedRows(void*, unsigned* rows, unsigned*, unsigned* pending, unsigned* failed) {
  return answer("remapped", 0, rows) | answer("remap_pending", 0, pending) |
         answer("remap_failed", 0, failed);
}
int nvmlDeviceGetRetiredPagesPendingStatus(void*, int* value) {
  return answer("retirement_pending", 0, value);
}

int nvmlDeviceGetMaxPcieLinkGeneration(void*, int* value) { return answer("max_generation", 5, value); }
int nvmlDeviceGetMaxPcieLinkWidth(void*, int* value) { return answer("max_width", 16, value); }
int nvmlDeviceGetCurrPcieLinkGeneration(void*, int* value) { return answer("generation", 5, value); }
int nvmlDeviceGetCurrPcieLinkWidth(void*, int* value) { return answer("width", 16, value); }
int nvmlDeviceGetPcieReplayCounter(void*, unsigned* value) { return answer("replays", 0, value); }

/// Each entry has three 64-bit words: the number, the memory, and the MIG instances.
int nvmlDeviceGetComputeRunningProcesses_v3(void*, unsigned* count, std::uint64_t* entries) {
  const int status = answer("processes", 0, count);
  for (unsigned i = 0; status == success && i < *count; ++i) {
    entries[3 * i] = 5'000'001 + i;  // Past any that Linux gives.
    entries[3 * i + 1] = 1 << 30;
  }
  return status;
}

int nvmlDeviceGetGraphicsRunningProcesses_v3(void*, unsigned* count, std::uint64_t* entries) {
  entries[0] = 5'000'001;
  return answer("desktop", 0, count);
}

int nvmlEventSetCreate(void** events) {
  *events = events;
  return success;
}
int nvmlDeviceRegisterEvents(void*, std::uint64_t, void*) {
  int unused = 0;
  return answer("events", 0, &unused);
}
/// It gives the Xid once.
int nvmlEventSetWait_v2(void*, std::uint64_t* event, unsigned) {
  static bool has_told = false;
  if (has_told || answer("xid", 0, event + 2) != success || event[2] == 0) return timeout;
  has_told = true;
  return success;
}
}
// NOLINTEND(readability-identifier-naming)
