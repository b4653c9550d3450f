#include "bench/report/findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/util/text.hpp"
#include "conformance/device/device.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

using Counters = Telemetry::Counters;
using Findings = std::vector<Health::Finding>;

/// For these NVIDIA's catalogue asks for no action. What follows from them shows in the counters and the
/// alarms.
constexpr std::array harmless_xids{14,  37,  38,  43,  44,  63,  66,  67,  92,  93,  106,
                                   107, 108, 121, 137, 141, 152, 153, 157, 160, 161, 162};
constexpr std::array xids_of_programs{13, 31, 45};

std::string describe_xid(std::int64_t xid) {
  static const std::map<std::int64_t, std::string> meanings{
      {13, "an exception in a kernel"},           {31, "a bad address in a kernel"},
      {48, "an uncorrectable ECC error"},         {63, "memory was marked for repair"},
      {64, "a repair of memory failed"},          {74, "an NVLink error"},
      {79, "the GPU fell off the bus"},           {92, "many corrected ECC errors"},
      {94, "a contained memory error"},           {95, "an uncontained memory error"},
      {119, "the GPU's firmware did not answer"}, {120, "an error in the GPU's firmware"}};
  return fmt::format("the driver reported Xid {}{}", xid,
                     meanings.contains(xid) ? " (" + meanings.at(xid) + ")" : "");
}

void judge_xids(const Telemetry& t, Findings& found) {
  const bool is_shared = t.other_processes && !t.other_processes->empty();
  for (const std::int64_t xid : t.xids.value_or(std::vector<std::int64_t>{})) {
    if (is_shared && contains(xids_of_programs, xid)) {
      found.push_back({"warning", "xid", describe_xid(xid) + ", which another process may have caused"});
    } else {
      found.push_back({contains(harmless_xids, xid) ? "warning" : "faulty", "xid", describe_xid(xid)});
    }
  }
}

void judge_alarms(const Telemetry& t, Findings& found) {
  static const std::map<std::string, Health::Finding> known{
      {"sram_threshold",
       {"faulty", "ecc", "its SRAM has had more errors than NVIDIA allows, which is grounds for a return"}},
      {"unrepairable_memory", {"faulty", "remap", "it has bad memory that cannot be repaired"}},
      {"repair_pending", {"faulty", "remap", "the repair of a memory channel or a TPC waits for a reset"}},
      {"needs_reset", {"faulty", "recovery", "the driver asks for the GPU to be reset"}},
      {"needs_reboot", {"faulty", "recovery", "the driver asks for the machine to be rebooted"}},
      {"drain_peers", {"warning", "recovery", "the driver asks for traffic between GPUs to be drained"}},
      {"inforom", {"faulty", "board", "its InfoROM is corrupt"}},
      {"power_cables", {"faulty", "board", "its power cables are not properly attached"}},
      {"interrupts", {"faulty", "board", "the kernel has found a fault in its interrupts"}}};
  for (const std::string& alarm : t.alarms.value_or(std::vector<std::string>{}))
    found.push_back(known.contains(alarm) ? known.at(alarm)
                                          : Health::Finding{"warning", "unknown", "an alarm: " + alarm});
}

void judge_memory(const Telemetry& t, Findings& found) {
  if (t.rise(&Counters::ecc_uncorrected) > 0) {
    found.push_back(
        {"faulty", "ecc",
         count_of(*t.rise(&Counters::ecc_uncorrected), "uncorrectable ECC error") + " during the run"});
  } else if (t.before.ecc_uncorrected > 0) {
    found.push_back(
        {"faulty", "ecc",
         count_of(*t.before.ecc_uncorrected, "uncorrectable ECC error") + " since the driver was loaded"});
  }
  if (t.rise(&Counters::ecc_corrected) > 0)
    found.push_back({"warning", "ecc",
                     count_of(*t.rise(&Counters::ecc_corrected), "corrected ECC error") + " during the run"});
  if (t.ecc == false) found.push_back({"warning", "ecc", "ECC is switched off"});
  if (t.after.remap_failed == true)
    found.push_back(
        {"faulty", "remap", "a bad row of memory could not be remapped, which is grounds for a return"});
  if (t.after.remap_pending == true || t.after.retirement_pending == true)
    found.push_back({"faulty", "remap", "the repair of bad memory waits for a reset"});
}

void judge_clock(const Telemetry& t, Findings& found) {
  // NVML may report a hardware slowdown for a moment while the clock changes.
  constexpr std::int64_t lasting_readings = 20;
  const std::string model = t.name.value_or("");
  const bool runs_hot = model.ends_with(" T4") || model.find("GeForce") != std::string::npos;
  for (const Telemetry::ClockCause& cause : t.clock_causes.value_or(std::vector<Telemetry::ClockCause>{})) {
    if (!cause.is_slowdown) continue;
    const bool lasts = cause.longest_run.value_or(cause.readings) >= lasting_readings;
    found.push_back({lasts && !(runs_hot && cause.name == "thermal slowdown") ? "faulty" : "warning",
                     "slowdown",
                     fmt::format("{} held the clock down in {} of {}", cause.name, cause.readings,
                                 count_of(t.readings_taken, "reading"))});
  }
  for (const auto& [part, peak, limit] : {std::tuple{"GPU", t.peak_gpu_celsius, t.gpu_celsius_limit},
                                          {"memory", t.peak_memory_celsius, t.memory_celsius_limit}}) {
    if (limit > 0 && peak >= limit)
      found.push_back({"warning", "temperature",
                       fmt::format("the {} reached {} °C, and its limit is {}", part, *peak, *limit)});
  }
  if (t.power_limit_watts && t.power_limit_watts < t.default_power_limit_watts) {
    found.push_back({"warning", "power_limit",
                     fmt::format("the power limit is {} W, under the default of {}", *t.power_limit_watts,
                                 *t.default_power_limit_watts)});
  }
}

/// Clouds wire sound GPUs with half their lanes, so only a site's baseline can say that some are lost.
void judge_link(const Telemetry& t, Findings& found) {
  const Telemetry::Link &seen = t.pcie, &possible = t.pcie_possible;
  if (seen.width > 0 && seen.width < possible.width)
    found.push_back(
        {"warning", "pcie",
         fmt::format("the PCIe link has {} lanes of a possible {}", *seen.width, *possible.width)});
  if (seen.generation > 0 && seen.generation < possible.generation) {
    found.push_back({"warning", "pcie",
                     fmt::format("the PCIe link ran at generation {} of a possible {}", *seen.generation,
                                 *possible.generation)});
  }
  if (t.rise(&Counters::pcie_replays) > 0)
    found.push_back(
        {"warning", "pcie", count_of(*t.rise(&Counters::pcie_replays), "PCIe replay") + " during the run"});
}

void note_unknowns(const Telemetry& t, Findings& found) {
  std::vector<std::string_view> unknown;
  for (const auto& [is_known, what] :
       {std::pair{t.rise(&Counters::ecc_uncorrected).has_value(), "ECC errors"},
        {t.after.remap_pending || t.after.retirement_pending, "remapped memory"},
        {t.xids.has_value(), "Xids"},
        {t.peak_gpu_celsius.has_value(), "temperature"},
        {t.clock_causes.has_value(), "slowdowns"},
        {t.peak_watts.has_value(), "power"},
        {t.pcie.width.has_value(), "the PCIe link"},
        {t.other_processes.has_value(), "other processes"}}) {
    if (!is_known) unknown.emplace_back(what);
  }
  if (unknown.empty() && !t.unavailable) return;
  found.push_back({"warning", "unknown",
                   unknown.empty() ? *t.unavailable
                                   : fmt::format("not known: {}{}", fmt::join(unknown, ", "),
                                                 t.unavailable ? " (" + *t.unavailable + ")" : "")});
}

}  // namespace

std::string describe(const Telemetry::Process& process) {
  return fmt::format("{} (pid {}{})", process.name.empty() ? "a process" : process.name, process.pid,
                     process.memory_bytes ? ", " + format_bytes(*process.memory_bytes) : "");
}

std::vector<Health::Finding> findings_in(const Telemetry& telemetry) {
  Findings found;
  if (telemetry.lost) found.push_back({"faulty", "lost", "the GPU has fallen off the bus, or needs a reset"});
  judge_xids(telemetry, found);
  judge_alarms(telemetry, found);
  judge_memory(telemetry, found);
  judge_clock(telemetry, found);
  judge_link(telemetry, found);
  for (const Telemetry::Process& process :
       telemetry.other_processes.value_or(std::vector<Telemetry::Process>{}))
    found.push_back({"untested", "other_process", describe(process) + " is using the GPU"});
  if (telemetry.uuid) note_unknowns(telemetry, found);
  return found;
}

std::vector<Health::Finding> findings_of(const Report& report) {
  if (report.health) return report.health->findings;
  Findings found = report.telemetry ? findings_in(*report.telemetry) : Findings{};
  std::erase_if(found,
                [](const Health::Finding& f) { return f.severity != "faulty" && f.severity != "untested"; });
  return found;
}

bool shared_its_gpu(const Report& report) {
  return report.telemetry && report.telemetry->other_processes && !report.telemetry->other_processes->empty();
}

std::vector<std::string> marks_of(const Measurement& m) {
  std::vector<std::string> marks;
  if (m.throttled) marks.emplace_back("throttled");
  if (m.clock_cause)
    marks.push_back(*m.clock_cause + (m.sm_mhz ? " at " + format_figure(*m.sm_mhz) + " MHz" : ""));
  if (m.noisy) marks.emplace_back("noisy");
  if (m.has_outlier.value_or(false) && !m.samples_ns.empty()) {
    const auto [fastest, slowest] = std::minmax_element(m.samples_ns.begin(), m.samples_ns.end());
    marks.push_back("one sample " +
                    format_time(*slowest * *fastest > m.real_time * m.real_time ? *slowest : *fastest));
  }
  if (m.prepared_each_sample.value_or(false)) marks.emplace_back("prepared for each sample");
  if (m.launch_ns) marks.push_back("launch alone " + format_time(*m.launch_ns));
  if (m.pins_l2.value_or(false)) marks.emplace_back("pins L2");
  if (m.output_in_l2.value_or(false)) marks.emplace_back("output in L2");
  return marks;
}

std::size_t count_unproven(const Report& report) {
  return std::ranges::count_if(report.benchmarks, [&](const Measurement& m) {
    return report.role_of(m.impl) == "reference" && m.shape != "example";
  });
}

}  // namespace rowbench::suite
