#include "bench/report/origin.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <set>

#include "bench/util/text.hpp"
#include "conformance/device/device.hpp"

namespace rowbench::suite {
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
  if (report.is_plain()) return std::filesystem::path(report.context.executable).filename().string();
  return report.selection ? report.suite + ' ' + *report.selection : report.suite;
}

std::string host_of(const Report& report) { return label_or(report, "node", report.context.host_name); }

std::string commit_of(const Report& report) { return label_or(report, "commit", report.build.commit); }

std::string number_of(const Report& report) { return label_or(report, gpu_label, ""); }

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
  if (report.is_plain()) return "Google Benchmark results";
  if (is_of_unusable_gpu(report)) return "Unusable GPU";
  return "CPU with " + count_of(report.context.num_cpus, "thread");
}

bool is_of_unusable_gpu(const Report& report) {
  return !report.device && report.labels.contains(gpu_label) && report.benchmarks.empty() &&
         (report.health || !report.failed.empty());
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
  if (report.is_plain()) facts = {{"Host", report.context.host_name}, {"Program", suite_of(report)}};
  std::erase_if(facts, [](const Fact& fact) { return fact.value.empty(); });
  for (const auto& [key, value] : report.labels) facts.push_back({"Label " + key, value});
  return facts;
}

std::vector<ChangedFact> changed_facts(const std::vector<const Report*>& before,
                                       const std::vector<const Report*>& after) {
  std::map<std::string, std::array<std::set<std::string>, 2>> values;
  for (const int side : {0, 1}) {
    for (const Report* report : side == 0 ? before : after) {
      if (report->device) values["GPU"].at(side).insert(report->device->name);
      for (const Fact& fact : facts_of(*report)) values[fact.name].at(side).insert(fact.value);
    }
  }
  const auto listed = [](const std::set<std::string>& all) {
    return all.empty() ? "none" : fmt::to_string(fmt::join(all, ", "));
  };
  std::vector<ChangedFact> changes;
  for (const auto& [name, sides] : values) {
    if (sides[0] != sides[1]) changes.push_back({name, listed(sides[0]), listed(sides[1])});
  }
  return changes;
}

}  // namespace rowbench::suite
