#include "bench/qualify/baseline.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/report/json.hpp"
#include "bench/report/report_files.hpp"
#include "bench/util/files.hpp"
#include "bench/util/json_codec.hpp"
#include "bench/util/statistics.hpp"
#include "bench/util/text.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite {

namespace assets {
extern const std::string_view baselines_json;
}

namespace {

bool is_transfer(std::string_view figure) { return figure == "to_gpu" || figure == "to_host"; }
bool is_ceiling(std::string_view figure) { return figure == "copy" || figure == "read"; }

/// The memory's clock is fixed. The SMs' differs from chip to chip under the power cap, and transfers depend
/// on the host.
double tolerance_of(std::string_view figure) {
  return is_ceiling(figure) ? 0.05 : is_transfer(figure) ? 0.25 : 0.10;
}

KnownCards parse_cards(std::string_view text) {
  const JsonNode document = JsonNode::parse(text);
  if (!document.find("cards")) throw InputError("it is not a baseline, as `qualify --save-baseline` writes");
  require_known_version(document);
  KnownCards known;
  decode(document, known);
  return known;
}

KnownCards read_cards(const std::filesystem::path& file) {
  KnownCards known;
  parse_report_file(file, [&](std::string_view text) { known = parse_cards(text); });
  return known;
}

KnownCards cards_or_none(const std::filesystem::path& file) {
  return std::filesystem::exists(file) ? read_cards(file) : KnownCards{};
}

}  // namespace

Baselines::Baselines() : known_(parse_cards(assets::baselines_json)) {}

Baselines::Baselines(const std::filesystem::path& file) : known_(read_cards(file)), file_(file.string()) {}

Health::Baseline Baselines::for_model(const std::string& model, const Ceilings& ceilings) const {
  Health::Baseline baseline{.file = file_};
  std::map<std::string, std::vector<double>> rates;
  for (const KnownCards::Card& card : known_.cards) {
    if (card.model != model) continue;
    ++baseline.cards;
    if (card.pcie_width && !(baseline.pcie_width && baseline.pcie_width < card.pcie_width))
      baseline.pcie_width = card.pcie_width;
    for (const Health::Figure& figure : card.figures) rates[figure.name].push_back(figure.bytes_per_second);
  }
  for (const auto& [name, of_cards] : rates)
    baseline.figures.push_back(
        {name, median(of_cards), spread(of_cards), std::min(tolerance_of(name) + spread(of_cards), 0.5)});
  if (!rates.empty()) {
    baseline.source = file_ ? "file" : "built_in";
  } else if (!file_ && ceilings.theoretical) {
    baseline.source = "theoretical";
    for (const char* name : {"copy", "read"})
      baseline.figures.push_back({name, *ceilings.theoretical, 0, 1 - healthy_bandwidth_percent / 100});
  }
  return baseline;
}

std::vector<Health::Finding> judge_speed(const std::vector<Health::Figure>& figures,
                                         const Health::Baseline& baseline, bool ran_own_code) {
  if (baseline.source == "none") {
    if (baseline.file) return {{"untested", "baseline", *baseline.file + " has no figures for this model"}};
    return {
        {"warning", "unknown", "speed not judged: this model has no baseline, nor a theoretical bandwidth"}};
  }
  std::vector<Health::Finding> findings;
  std::vector<std::string> not_judged;
  const bool is_built_in = baseline.source == "built_in", is_of_other_code = is_built_in && !ran_own_code;
  for (const auto& [name, rate] : figures) {
    const Health::Baseline::Expectation* expected = baseline.find(name);
    if (expected == nullptr) not_judged.push_back(name);
    if (!baseline.finds_slow({name, rate})) continue;
    const bool is_excused = is_transfer(name) ? is_built_in : is_of_other_code && !is_ceiling(name);
    findings.push_back(
        {is_excused ? "warning" : "slow", "speed",
         fmt::format("{} runs at {} against {} {} ({}, where {:.0f}% is allowed)", name, format_rate(rate),
                     baseline.source == "theoretical" ? "the theoretical" : "the baseline's",
                     format_rate(expected->bytes_per_second),
                     format_change(rate / expected->bytes_per_second), 100 * expected->tolerance)});
  }
  if (baseline.source == "theoretical") {
    findings.push_back(
        {"warning", "unknown",
         "this model has no baseline, so only its memory's speed was judged, by the theoretical bandwidth"});
  } else if (is_of_other_code) {
    findings.push_back(
        {"warning", "unknown", "the baseline is of other code, so only its memory's speed was judged"});
  } else if (!not_judged.empty()) {
    findings.push_back(
        {"warning", "unknown", fmt::format("the baseline lacks {}", fmt::join(not_judged, ", "))});
  }
  return findings;
}

std::vector<Health::Finding> judge_by_publications(const std::string& model,
                                                   const std::vector<Health::Figure>& figures) {
  // The best rows of gpu-stream's `scale` and `read` in https://github.com/RRZE-HPC/gpu-benches at 1038c5d,
  // and for the RTX 4090 the run of clpeak in https://github.com/krrishnarraj/clpeak/issues/106.
  static const std::map<std::string, std::map<std::string, double>> published{
      {"NVIDIA A100-SXM4-40GB", {{"copy", 1382e9}, {"read", 1500e9}}},
      {"NVIDIA A100-SXM4-80GB", {{"copy", 1737e9}, {"read", 1776e9}}},
      {"NVIDIA GH200 480GB", {{"copy", 3174e9}, {"read", 2775e9}}},
      {"NVIDIA L40", {{"copy", 776e9}, {"read", 845e9}}},
      {"NVIDIA GeForce RTX 4090", {{"read", 921e9}}}};
  std::vector<Health::Finding> findings;
  for (const auto& [name, rate] : figures) {
    if (!published.contains(model) || !published.at(model).contains(name)) continue;
    if (const double usual = published.at(model).at(name); rate < 0.9 * usual)
      findings.push_back({"warning", "speed",
                          fmt::format("{} runs at {}, where {} has been published for this model", name,
                                      format_rate(rate), format_rate(usual))});
  }
  return findings;
}

std::vector<Health::Finding> judge_lanes(const Telemetry::Link& link, const Health::Baseline& baseline) {
  if (!(link.width > 0 && link.width < baseline.pcie_width)) return {};
  return {{"slow", "pcie",
           fmt::format("the PCIe link has {} lanes, where the baseline's cards have {}", *link.width,
                       *baseline.pcie_width)}};
}

void require_savable(const std::filesystem::path& file) {
  require_writable(file);
  cards_or_none(file);
}

void save_card(const Report& report, const std::filesystem::path& file) {
  KnownCards known = cards_or_none(file);
  std::erase_if(known.cards, [&](const KnownCards::Card& card) { return card.uuid == report.device->uuid; });
  known.cards.push_back({report.device->name, report.device->uuid, report.health->figures,
                         report.health->telemetry.pcie.width});
  write_atomically(file, text_of(encode(known), 1) + '\n');
}

}  // namespace rowbench::suite
