#include "bench/survey/origin.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "bench/report/text.hpp"
#include "conformance/device/device.hpp"

namespace rowbench::suite::survey {
namespace {

std::string label_or(const Report& report, const std::string& key, const std::string& fallback) {
  const auto label = report.labels.find(key);
  return label == report.labels.end() ? fallback : label->second;
}

std::vector<Fact> facts_of(const DeviceInfo& gpu) {
  return {{"Driver", gpu.driver},
          {"CUDA runtime", gpu.runtime},
          {"Compute capability", gpu.compute_capability},
          {"Memory", fmt::format("{}, ECC {}", format_bytes(gpu.memory_bytes), gpu.ecc ? "on" : "off")},
          {"Code that ran", gpu.code()},
          {"PCI bus", gpu.pci_bus_id},
          {"UUID", gpu.uuid}};
}

}  // namespace

std::string suite_of(const Report& report) {
  if (is_plain(report)) return std::filesystem::path(report.context.executable).filename().string();
  return report.selection ? report.suite + ' ' + *report.selection : report.suite;
}

std::string host_of(const Report& report) { return label_or(report, "node", report.context.host_name); }

std::string commit_of(const Report& report) { return label_or(report, "commit", report.build.commit); }

std::string time_of(const Report& report) {
  const std::optional<Instant> instant = instant_of(report);
  return instant ? format_instant(*instant) : "undated";
}

std::string device_of(const Report& report) {
  if (report.device) return report.device->uuid;
  return host_of(report) + (is_of_unusable_gpu(report) ? " GPU " + report.labels.at(gpu_label) : "");
}

std::string model_of(const Report& report) {
  if (report.device) return report.device->name;
  if (is_plain(report)) return "Google Benchmark results";
  if (is_of_unusable_gpu(report)) return "Unusable GPU";
  return "CPU with " + count_of(report.context.num_cpus, "thread");
}

bool is_of_unusable_gpu(const Report& report) {
  return !report.device && report.labels.contains(gpu_label) && report.benchmarks.empty() &&
         (report.health || !report.failed.empty());
}

std::string fault_of(const Report& report) {
  if (!report.failed.empty()) {
    const auto& [name, reason] = report.failed.front();
    const std::size_t more = report.failed.size() - 1;
    return fmt::format("{}: {}{}", name, first_line(reason),
                       more > 0 ? fmt::format(" (and {} more)", more) : "");
  }
  if (report.health && report.health->verdict != "HEALTHY")
    return report.verdict_line.value_or(report.health->verdict);
  if (!report.complete) return "the run stopped after " + count_of(report.benchmarks.size(), "case");
  if (report.verdict != "fail") return "";
  if (report.benchmarks.empty()) return "no case ran";
  return fmt::format("it skipped {}, which its flags did not allow", count_of(report.skipped.size(), "case"));
}

bool is_under_test(const Report& report, const std::string& impl) {
  const auto role = report.roles.find(impl);
  return role != report.roles.end() && (role->second == "tuned" || role->second == "user");
}

bool has_throttled_case(const Report& report) {
  return std::any_of(report.benchmarks.begin(), report.benchmarks.end(),
                     [](const Measurement& m) { return m.throttled; });
}

// A user's implementation may run on either processor. The ceiling that it was measured against tells which.
bool ran_on_cpu(const Report& report, const Measurement& measurement) {
  if (!report.device) return true;
  if (!report.ceilings.cpu_copy) return false;
  const double percent_of_cpu_copy = 100 * measurement.bytes_per_second / *report.ceilings.cpu_copy;
  return std::abs(percent_of_cpu_copy - measurement.percent_of_ceiling) < 1e-3 * percent_of_cpu_copy;
}

std::vector<Fact> facts_of(const Report& report) {
  std::vector<Fact> facts = report.device ? facts_of(*report.device) : std::vector<Fact>{};
  const BuildInfo& build = report.build;
  facts.insert(facts.end(), {{"Host", report.context.host_name},
                             {"rowbench", fmt::format("{} at {}", build.version, build.commit)},
                             {"Compiler", build.compiler},
                             {"CUB", build.cub_version},
                             {"Architectures", build.architectures},
                             {"Suite", fmt::format("{}, seed {}", report.suite, report.seed)},
                             {"Selection", report.selection.value_or("")}});
  if (is_plain(report)) facts = {{"Host", report.context.host_name}, {"Program", suite_of(report)}};
  std::erase_if(facts, [](const Fact& fact) { return fact.value.empty(); });
  for (const auto& [key, value] : report.labels) facts.push_back({"Label " + key, value});
  return facts;
}

}  // namespace rowbench::suite::survey
