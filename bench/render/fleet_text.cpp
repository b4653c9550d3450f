#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <set>

#include "bench/analysis/fleet/fleet.hpp"
#include "bench/report/origin.hpp"
#include "bench/util/text.hpp"

namespace rowbench::suite::analysis {
namespace {

std::string extent_of(const Fleet& fleet) {
  std::set<std::string> hosts;
  std::size_t gpus = 0, cpus = 0;
  for (const Model& model : fleet.models) {
    for (const Report* member : model.members) {
      const bool is_gpu = is_of_gpu(*member);
      if (is_gpu) hosts.insert(host_of(*member));
      ++(is_gpu ? gpus : cpus);
    }
  }
  std::vector<std::string> parts;
  if (gpus > 0) parts.push_back(count_of(gpus, "GPU") + " on " + count_of(hosts.size(), "host"));
  if (cpus > 0) parts.push_back(count_of(cpus, "host") + " on which no GPU code ran");
  return parts.empty() ? "No report" : fmt::to_string(fmt::join(parts, ", and "));
}

std::string model_table(const Fleet& fleet) {
  if (fleet.models.empty()) return "";
  std::vector<std::vector<std::string>> rows{{"model", "count", "median copy", "median read"}};
  for (const Model& model : fleet.models) {
    rows.push_back({display_text(model.name), fmt::to_string(model.members.size()), "-", "-"});
    for (const Measure& measure : model.measures) {
      if (measure.name == "copy") rows.back()[2] = format_rate(measure.median);
      if (measure.name == "read") rows.back()[3] = format_rate(measure.median);
    }
  }
  return format_columns(rows, "lrrr");
}

/// Whether each device's latest report is of `qualify`, so that no case was compared between siblings.
bool is_judged_by_qualify_alone(const Fleet& fleet) {
  return fleet.size() > 0 && std::ranges::all_of(fleet.models, [](const Model& model) {
           return std::ranges::all_of(model.members,
                                      [](const Report* member) { return member->health.has_value(); });
         });
}

/// What a fleet without findings must not be taken to show.
std::string reservations_of(const Fleet& fleet) {
  std::set<const Report*> incomplete;
  for (const FleetFinding& finding : fleet.findings) {
    if (finding.kind <= FleetFinding::Kind::incomplete) incomplete.insert(finding.report);
  }
  const bool compares_cases = !is_judged_by_qualify_alone(fleet);
  std::size_t alone = 0, apart = 0, skipping = 0, throttled = 0, unqualified = 0, warned = 0, unmeasured = 0;
  for (const Model& model : fleet.models) {
    for (std::size_t member = 0; member < model.members.size(); ++member) {
      const Report& report = *model.members[member];
      if (incomplete.contains(&report)) continue;
      if (fleet.qualifications.contains(&report)) {
        warned += std::ranges::any_of(fleet.qualifications.at(&report)->health->findings,
                                      &Health::Finding::is_warning)
                      ? 1
                      : 0;
      } else {
        unqualified += is_of_gpu(report) && !fleet.qualifications.empty() ? 1 : 0;
        alone += model.members.size() == 1 ? 1 : 0;
      }
      apart += compares_cases && model.members.size() > 1 && !model.shares_a_case(member) ? 1 : 0;
      unmeasured += !compares_cases && report.health->baseline.cards == 0 ? 1 : 0;
      skipping += report.skipped.empty() ? 0 : 1;
      throttled += std::ranges::any_of(report.benchmarks, &Measurement::throttled) ? 1 : 0;
    }
  }
  std::string text;
  for (const auto& [count, what] : {std::pair{alone, "not judged for speed, for want of a sibling"},
                                    {unmeasured, "of a model that has no measured baseline"},
                                    {apart, "with no case in common with a sibling"},
                                    {skipping, "with skipped cases"},
                                    {throttled, "throttled"},
                                    {warned, "with warnings"},
                                    {unqualified, "not qualified"}}) {
    if (count > 0) text += fmt::format("; {} {}", count, what);
  }
  const std::string age = staleness_of(fleet.newest, fleet.options.now);
  return age.empty() ? text : text + "; " + age;
}

}  // namespace

std::string FleetFinding::word() const {
  constexpr std::array words{"FAILED", "INCOMPLETE", "SLOW", "MISSING", "STALE"};
  return words.at(static_cast<std::size_t>(kind));
}

std::string FleetFinding::subject() const {
  if (report == nullptr) return host;
  if (!report->device) return device_of(*report);
  const DeviceInfo& gpu = *report->device;
  const std::string number = number_of(*report);
  return fmt::format("{}{} {} ({}{})", host, number.empty() ? "" : " GPU " + number, gpu.uuid, gpu.name,
                     gpu.pci_bus_id.empty() ? "" : " at " + gpu.pci_bus_id);
}

std::string verdict_of(const Fleet& fleet) {
  if (fleet.count(FleetFinding::Kind::failed) > 0) return "Fail";
  if (!fleet.is_healthy()) return "Needs a look";
  if (!fleet.has_gpus()) return "CPU only";
  if (!staleness_of(fleet.newest, fleet.options.now).empty()) return "Outdated";
  return fleet.unqualified() == 0 ? "Healthy" : "Pass";
}

std::string summarise(const Fleet& fleet) {
  std::vector<std::string> troubles;
  for (const auto& [count, word] : {std::pair{fleet.count(FleetFinding::Kind::failed), "failed"},
                                    {fleet.count(FleetFinding::Kind::incomplete), "incomplete"},
                                    {fleet.count(FleetFinding::Kind::slow), "slow"},
                                    {fleet.count(FleetFinding::Kind::missing), "missing"},
                                    {fleet.count(FleetFinding::Kind::stale), "stale"},
                                    {fleet.unreadable, "unreadable"}}) {
    if (count > 0) troubles.push_back(fmt::format("{} {}", count, word));
  }
  if (troubles.empty())
    troubles.push_back(fmt::format("none failed, and none is {}", is_judged_by_qualify_alone(fleet)
                                                                      ? "under its baseline"
                                                                      : "slower than its siblings"));
  return fmt::format("{}: {}{}", extent_of(fleet), fmt::join(troubles, ", "), reservations_of(fleet));
}

std::string describe(const Fleet& fleet) {
  std::string text = model_table(fleet);
  for (const FleetFinding& finding : fleet.findings) {
    text += fmt::format("{} {}\n{}", finding.word(), display_text(finding.subject()),
                        indented_lines(finding.detail));
  }
  return text + summarise(fleet) + '\n';
}

}  // namespace rowbench::suite::analysis
