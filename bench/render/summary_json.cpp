#include "bench/render/summary_json.hpp"

#include <fmt/format.h>

#include "bench/report/findings.hpp"
#include "bench/report/origin.hpp"
#include "bench/report/standing.hpp"
#include "bench/util/json_codec.hpp"

namespace rowbench::suite::analysis {
namespace {

/// "Too few runs" becomes "too_few_runs".
std::string identifier(std::string word) {
  for (char& letter : word)
    letter = letter == ' ' ? '_' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return word;
}

/// In ASCII, so that no control character reaches a terminal.
std::string finish(Json document, const std::vector<std::string>& left_out) {
  document["left_out"] = left_out;
  return text_of(document, 2, true) + '\n';
}

Json json_of(const std::vector<Incident>& incidents) {
  Json list = Json::array();
  for (const auto& [name, reason] : incidents) list.push_back({{"name", name}, {"reason", reason}});
  return list;
}

Json json_of(const Report& run) {
  return {{"date", run.context.date},
          {"commit", commit_of(run)},
          {"host", host_of(run)},
          {"suite", suite_of(run)}};
}

Json json_of(const Timeline& trend, const Change& change) {
  return {{"name", trend.name},
          {"unit", trend.is_timed ? "ns" : "bytes_per_second"},
          {"before", trend.figure(change.before)},
          {"after", trend.figure(change.after)},
          {"speed_ratio", change.ratio()}};
}

Json json_of(const StepGroup& event, const History& history) {
  Json suspects = Json::array(), cases = Json::array();
  for (const std::size_t moment : event.suspects)
    suspects.push_back(json_of(*history.moments[moment].runs.front()));
  for (const auto& [trend, step] : event.shifts) cases.push_back(json_of(*trend, step));
  return {{"last_before", json_of(*history.moments[event.last_before].runs.back())},
          {"suspects", suspects},
          {"changes", event.changes},
          {"cases", cases}};
}

}  // namespace

std::string as_json(const Report& run, const std::vector<std::string>& left_out) {
  const Standing standing = standing_of(run);
  const std::optional<std::string> summary = summary_of(run);
  return finish({{"view", "run"},
                 {"verdict", standing.verdict()},
                 {"summary", summary ? Json(*summary) : Json()},
                 {"run", json_of(run)},
                 {"complete", run.complete},
                 {"verified", count_verified(run)},
                 {"failed", json_of(standing.failures)},
                 {"skipped", json_of(run.skipped)}},
                left_out);
}

std::string as_json(const History& history, const std::vector<std::string>& left_out) {
  Json troubles = Json::array(), steps = Json::array(), drifts = Json::array(), drops = Json::array();
  for (const Trouble& trouble : history.troubles) {
    troubles.push_back({{"kind", identifier(trouble.word())},
                        {"run", json_of(*trouble.run)},
                        {"latest", trouble.is_latest},
                        {"detail", trouble.detail}});
  }
  for (const StepGroup& event : history.events()) steps.push_back(json_of(event, history));
  for (const Timeline* trend : history.trends()) {
    for (const Drift& drift : trend->drifts) {
      Json& entry = drifts.emplace_back(json_of(*trend, drift));
      entry["from"] = json_of(*history.moments[trend->moments[drift.first]].runs.front());
      entry["to"] = json_of(*history.moments[trend->moments[drift.last]].runs.back());
    }
    if (trend->drop) drops.push_back(json_of(*trend, *trend->drop));
  }
  return finish({{"view", "history"},
                 {"verdict", identifier(word_for(history.verdict()))},
                 {"fails", history.needs_action()},
                 {"summary", summarise(history)},
                 {"threshold_percent", history.options.threshold_percent},
                 {"findings", troubles},
                 {"steps", steps},
                 {"drifts", drifts},
                 {"drops", drops}},
                left_out);
}

std::string as_json(const Fleet& fleet, const std::vector<std::string>& left_out) {
  Json findings = Json::array();
  for (const FleetFinding& finding : fleet.findings) {
    const bool has_gpu = finding.report != nullptr && finding.report->device;
    findings.push_back({{"kind", identifier(finding.word())},
                        {"host", finding.host},
                        {"gpu", has_gpu ? Json(model_of(*finding.report)) : Json()},
                        {"gpu_uuid", has_gpu ? Json(device_of(*finding.report)) : Json()},
                        {"detail", finding.detail}});
  }
  return finish({{"view", "fleet"},
                 {"verdict", identifier(verdict_of(fleet))},
                 {"fails", !fleet.is_healthy()},
                 {"summary", summarise(fleet)},
                 {"threshold_percent", fleet.options.threshold_percent},
                 {"devices", fleet.size()},
                 {"findings", findings}},
                left_out);
}

}  // namespace rowbench::suite::analysis
