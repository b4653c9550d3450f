#include "bench/render/health_facts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "bench/report/findings.hpp"
#include "bench/util/text.hpp"

namespace rowbench::suite {
namespace {

using Counters = Telemetry::Counters;

constexpr const char* unknown = "unknown";

std::string amount(std::optional<double> value, std::string_view unit) {
  return value ? fmt::format("{:.0f} {}", *value, unit) : unknown;
}

std::string peak(std::optional<double> value, std::optional<double> limit, std::string_view unit) {
  return value && limit > 0 ? fmt::format("{}, limit {:.0f}", amount(value, unit), *limit)
                            : amount(value, unit);
}

std::string before_and_after(const Telemetry& t, std::optional<std::int64_t> Counters::*counter) {
  return t.rise(counter) ? fmt::format("{} before, {} after", *(t.before.*counter), *(t.after.*counter))
                         : unknown;
}

template <class Item, class Describe>
std::string listed(const std::optional<std::vector<Item>>& items, Describe describe_item) {
  if (!items) return unknown;
  std::vector<std::string> lines(items->size());
  std::ranges::transform(*items, lines.begin(), describe_item);
  return lines.empty() ? "none" : fmt::to_string(fmt::join(lines, "\n"));
}

std::string link_of(const Telemetry::Link& link) {
  return link.generation && link.width ? fmt::format("gen {} × {}", *link.generation, *link.width) : unknown;
}

std::string remaps_of(const Counters& c) {
  if (!c.remapped_rows)
    return !c.retirement_pending   ? unknown
           : *c.retirement_pending ? "a page is pending"
                                   : "no page is pending";
  return fmt::format("{}, {} pending, {} failed", count_of(*c.remapped_rows, "row"),
                     c.remap_pending == true ? "some" : "none", c.remap_failed == true ? "some" : "none");
}

std::optional<double> energy_of(const std::vector<Telemetry::Reading>& readings) {
  if (readings.empty() || !readings.front().joules || !readings.back().joules) return std::nullopt;
  return *readings.back().joules - *readings.front().joules;
}

}  // namespace

std::string format_share(double share) { return fmt::format("{:.1f}%", std::floor(1000 * share) / 10); }

std::string sms_covered(const Health& health) {
  return fmt::format("{:.0f} of {}", health.sms_covered * health.sms, health.sms);
}

std::vector<std::string> figure_cells(const Health::Figure& figure, const Health::Baseline& baseline) {
  const std::string rate = format_figure(figure.bytes_per_second / 1e9);
  const Health::Baseline::Expectation* expected = baseline.find(figure.name);
  if (expected == nullptr || expected->bytes_per_second < 1) return {figure.name, rate, "-", "-", "-"};
  return {figure.name, rate, format_figure(expected->bytes_per_second / 1e9),
          format_change(figure.bytes_per_second / expected->bytes_per_second),
          format_change(1 - expected->tolerance)};
}

std::string describe(const Health::Baseline& baseline) {
  if (baseline.source == "none") return "There is no baseline for this model.";
  if (baseline.source == "theoretical")
    return "This model has no measured baseline, so its theoretical bandwidth stands in.";
  const std::string origin = baseline.file ? "in " + *baseline.file : "that rowbench comes with";
  if (baseline.cards == 1) return "The baseline is the one card of this model " + origin + '.';
  return fmt::format(
      "The baseline is the median of the {} cards of this model {}; what is allowed includes their spread.",
      baseline.cards, origin);
}

std::vector<Fact> identity_in(const Telemetry& telemetry) {
  return {{"Serial", telemetry.serial.value_or(unknown)},
          {"Part number", telemetry.part_number.value_or(unknown)},
          {"VBIOS", telemetry.vbios.value_or(unknown)}};
}

std::vector<Fact> condition_in(const Telemetry& t) {
  const std::vector<Health::Finding> findings = findings_in(t);
  const auto has = [&](const char* kind) {
    return std::ranges::count(findings, kind, &Health::Finding::kind) > 0;
  };
  return {{"Peak power", peak(t.peak_watts, t.power_limit_watts, "W")},
          {"Energy", amount(energy_of(t.readings), "J")},
          {"Peak GPU temperature", peak(t.peak_gpu_celsius, t.gpu_celsius_limit, "°C"),
           t.gpu_celsius_limit > 0 && t.peak_gpu_celsius >= t.gpu_celsius_limit},
          {"Peak memory temperature", peak(t.peak_memory_celsius, t.memory_celsius_limit, "°C"),
           t.memory_celsius_limit > 0 && t.peak_memory_celsius >= t.memory_celsius_limit},
          {"Clock held down by",
           listed(t.clock_causes,
                  [&](const Telemetry::ClockCause& cause) {
                    return fmt::format("{}, in {} of {} readings", cause.name, cause.readings,
                                       t.readings_taken);
                  }),
           has("slowdown")},
          {"Uncorrectable ECC errors", before_and_after(t, &Counters::ecc_uncorrected),
           t.after.ecc_uncorrected > 0},
          {"Corrected ECC errors", before_and_after(t, &Counters::ecc_corrected),
           t.rise(&Counters::ecc_corrected) > 0},
          {"Lifetime uncorrectable", before_and_after(t, &Counters::lifetime_uncorrected)},
          {"Remapped memory", remaps_of(t.after), has("remap")},
          {"Xids", listed(t.xids, [](std::int64_t xid) { return fmt::to_string(xid); }), has("xid")},
          {"PCIe link", t.pcie.width ? link_of(t.pcie) + ", of " + link_of(t.pcie_possible) : unknown,
           t.pcie.width < t.pcie_possible.width || t.pcie.generation < t.pcie_possible.generation},
          {"PCIe replays", before_and_after(t, &Counters::pcie_replays), t.rise(&Counters::pcie_replays) > 0},
          {"Other processes", listed(t.other_processes, [](auto& process) { return describe(process); }),
           has("other_process")}};
}

}  // namespace rowbench::suite
