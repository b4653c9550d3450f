#include <fmt/ranges.h>

#include <array>

#include "bench/render/page/fleet_charts.hpp"
#include "bench/render/page/pages.hpp"
#include "bench/render/page/parts.hpp"
#include "bench/render/page/table.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite::page {
namespace {

using analysis::Fleet;
using analysis::FleetFinding;
using analysis::Measure;
using analysis::Model;

Headline headline_of(const Fleet& fleet) {
  const std::string superseded =
      fleet.superseded == 0
          ? ""
          : fmt::format(
                " Speed is judged on each device's latest report; {} passed over for that.",
                count_of(fleet.superseded, "earlier one") + (fleet.superseded == 1 ? " was" : " were"));
  const std::string word = verdict_of(fleet);
  const Tone tone = word == "Healthy" || word == "Pass" ? Tone::good
                    : word == "Fail"                    ? Tone::bad
                    : word == "CPU only"                ? Tone::neutral
                                                        : Tone::warning;
  return {tone, word, "Fleet", summarise(fleet) + '.' + superseded};
}

Html finding_badge(const FleetFinding& finding) {
  return badge(finding.kind == FleetFinding::Kind::failed ? Tone::bad : Tone::warning, finding.word());
}

Html finding_notice(const Fleet& fleet) {
  std::vector<Html> entries;
  entries.reserve(fleet.findings.size());
  for (const FleetFinding& finding : fleet.findings) {
    entries.push_back(entry(finding_badge(finding) + text(finding.subject()), finding.detail));
  }
  return notice(headline_of(fleet).tone, count_of(entries.size(), "finding"), entries);
}

Html warning_notice(const Fleet& fleet) {
  std::vector<Html> entries;
  for (const Model& model : fleet.models) {
    for (const Report* member : model.members) {
      if (!fleet.qualifications.contains(member)) continue;
      std::vector<std::string> warnings;
      for (const Health::Finding& finding : fleet.qualifications.at(member)->health->findings) {
        if (finding.is_warning()) warnings.push_back(finding.detail);
      }
      const FleetFinding about{.host = host_of(*member), .report = member};
      if (!warnings.empty())
        entries.push_back(entry(text(about.subject()), fmt::to_string(fmt::join(warnings, "\n"))));
    }
  }
  return notice(Tone::neutral, count_of(entries.size(), "GPU") + " with warnings", entries);
}

Html fleet_tiles(const Fleet& fleet) {
  const auto tile = [](const char* label, std::size_t count, Tone tone, const std::string& note) {
    return Tile{label, fmt::to_string(count), "", note, std::nullopt, count > 0 ? tone : Tone::neutral};
  };
  return tiles(
      {tile("Devices", fleet.size(), Tone::neutral, "of " + count_of(fleet.models.size(), "model")),
       tile("Failed", fleet.count(FleetFinding::Kind::failed), Tone::bad, "a wrong result or a GPU error"),
       tile("Slow", fleet.count(FleetFinding::Kind::slow), Tone::warning,
            fmt::format("{}% or more under their siblings, or under their baseline",
                        fleet.options.threshold_percent)),
       tile("Unknown",
            fleet.count(FleetFinding::Kind::missing) + fleet.count(FleetFinding::Kind::incomplete) +
                fleet.count(FleetFinding::Kind::stale) + fleet.unreadable,
            Tone::warning, "missing, incomplete, stale or unreadable")});
}

/// What the members have in common, and where they differ, how many have each value.
std::vector<Fact> shared_facts(const Model& model) {
  constexpr std::size_t most_values = 8;
  constexpr std::array own_to_each{"UUID", "PCI bus", "Host", "Label node", "Label gpu"};
  std::vector<Fact> facts;
  std::map<std::string, std::map<std::string, std::size_t>> counts;
  for (const Report* member : model.members) {
    for (const Fact& fact : facts_of(*member)) {
      if (!counts.contains(fact.name)) facts.push_back({fact.name});
      ++counts[fact.name][fact.value];
    }
  }
  std::erase_if(facts, [&](const Fact& fact) {
    return counts[fact.name].size() > most_values || contains(own_to_each, fact.name);
  });
  for (Fact& fact : facts) {
    std::vector<std::string> values;
    for (const auto& [value, count] : counts[fact.name]) {
      values.push_back(count == model.members.size() ? value : fmt::format("{} × {}", count, value));
    }
    fact.value = fmt::to_string(fmt::join(values, "\n"));
  }
  return facts;
}

/// A ceiling is given in GB/s, and a primitive against the siblings.
Cell place_cell(const Measure& measure, std::size_t member) {
  const std::optional<analysis::Place>& place = measure.places[member];
  if (!place || (!measure.is_ceiling && !place->siblings)) return {};
  Cell cell = measure.is_ceiling ? rate_cell(place->rate) : change_cell(place->ratio());
  if (place->slow) cell.content = html("<mark>{}</mark>", cell.content);
  return cell;
}

/// Of a member without a finding.
Html state_badge(const Fleet& fleet, const Report& member) {
  if (member.verdict == "cpu_only") return badge(Tone::neutral, "CPU ONLY");
  return badge(Tone::good, fleet.is_qualified(member) ? "HEALTHY" : "PASS");
}

/// Members with a finding come first.
Html member_table(const Fleet& fleet, const Model& model) {
  std::vector<std::string> headings{"Host", "GPU", "State"};
  for (const Measure& measure : model.measures)
    headings.push_back(measure.name + (measure.is_ceiling ? " GB/s" : ""));
  headings.insert(headings.end(), {"PCI bus", "UUID", "Driver", "Run (UTC)"});
  Table table(headings, "lll" + std::string(model.measures.size(), 'r') + "llll");

  std::map<const Report*, Html> badges;
  for (const FleetFinding& finding : fleet.findings) badges[finding.report] += finding_badge(finding);
  for (const bool troubled : {true, false}) {
    for (std::size_t member = 0; member < model.members.size(); ++member) {
      const Report& report = *model.members[member];
      if (badges.contains(&report) != troubled) continue;
      std::vector<Cell> row{{text(host_of(report))},
                            {text(number_of(report))},
                            {troubled ? badges[&report] : state_badge(fleet, report)}};
      for (const Measure& measure : model.measures) row.push_back(place_cell(measure, member));
      const DeviceInfo gpu = report.device.value_or(DeviceInfo{});
      row.insert(row.end(),
                 {{text(gpu.pci_bus_id)}, {text(gpu.uuid)}, {text(gpu.driver)}, {text(time_of(report))}});
      table.add(row);
    }
  }
  return table.sortable();
}

Html model_section(const Fleet& fleet, const Model& model, Style style) {
  const double threshold = fleet.options.threshold_percent;
  const Html chart = sibling_chart(model, threshold, style);
  return grid(figure("Each against its siblings",
                     fmt::format("A diamond is slow: {}% under the others (the dashed line), and clear of "
                                 "their scatter or twice as far.",
                                 threshold),
                     chart) +
              figure("Devices and software",
                     model.members.size() == 1
                         ? "The only one of its model, so it has no sibling to be judged by."
                         : count_of(model.members.size(), "device") + '.',
                     fact_list(shared_facts(model)))) +
         member_table(fleet, model);
}

}  // namespace

std::string fleet_page(const Fleet& fleet, const Omissions& left_out) {
  const Palette palette(names_of(fleet.models));
  std::vector<Section> sections{{"Models side by side", grid(model_cards(fleet, palette))}};
  for (const Model& model : fleet.models) {
    sections.push_back({model.name, model_section(fleet, model, palette[model.name])});
  }
  return document(headline_of(fleet), left_out,
                  fleet_tiles(fleet) + finding_notice(fleet) + warning_notice(fleet), sections);
}

}  // namespace rowbench::suite::page
