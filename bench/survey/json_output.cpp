#include "bench/survey/json_output.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "bench/report/marks.hpp"
#include "bench/survey/origin.hpp"

namespace rowbench::suite::survey {
namespace {

using Json = nlohmann::ordered_json;

/// "Too few runs" becomes "too_few_runs".
std::string identifier(std::string word) {
  for (char& letter : word)
    letter = letter == ' ' ? '_' : static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return word;
}

/// In ASCII, so that no control character reaches a terminal.
std::string finish(Json document, const std::vector<std::string>& left_out) {
  document["left_out"] = left_out;
  return document.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

Json encode(const std::vector<Incident>& incidents) {
  Json list = Json::array();
  for (const auto& [name, reason] : incidents) list.push_back({{"name", name}, {"reason", reason}});
  return list;
}

Json encode(const Report& run) {
  return {{"date", run.context.date},
          {"commit", commit_of(run)},
          {"host", host_of(run)},
          {"suite", suite_of(run)}};
}

Json encode(const Trend& trend, const Change& change) {
  return {{"name", trend.name},
          {"unit", trend.is_timed ? "ns" : "bytes_per_second"},
          {"before", trend.figure(change.before)},
          {"after", trend.figure(change.after)},
          {"speed_ratio", change.ratio()}};
}

Json encode(const Event& event, const History& history) {
  Json suspects = Json::array(), cases = Json::array();
  for (const std::size_t moment : event.suspects)
    suspects.push_back(encode(*history.moments[moment].runs.front()));
  for (const auto& [trend, step] : event.shifts) cases.push_back(encode(*trend, step));
  return {{"last_before", encode(*history.moments[event.last_before].runs.back())},
          {"suspects", suspects},
          {"changes", event.changes},
          {"cases", cases}};
}

}  // namespace

std::string as_json(const Report& run, const std::vector<std::string>& left_out) {
  return finish({{"view", "run"},
                 {"verdict", run.verdict},
                 {"summary", run.verdict_line ? Json(*run.verdict_line) : Json()},
                 {"run", encode(run)},
                 {"complete", run.complete},
                 {"verified", count_verified(run)},
                 {"failed", encode(run.failed)},
                 {"skipped", encode(run.skipped)}},
                left_out);
}

std::string as_json(const History& history, const std::vector<std::string>& left_out) {
  Json troubles = Json::array(), steps = Json::array(), drifts = Json::array(), drops = Json::array();
  for (const Trouble& trouble : history.troubles) {
    troubles.push_back({{"kind", identifier(trouble.word())},
                        {"run", encode(*trouble.run)},
                        {"latest", trouble.is_latest},
                        {"detail", trouble.detail}});
  }
  for (const Event& event : history.events()) steps.push_back(encode(event, history));
  for (const Trend* trend : history.trends()) {
    for (const Drift& drift : trend->drifts) {
      Json& entry = drifts.emplace_back(encode(*trend, drift));
      entry["from"] = encode(*history.moments[trend->moments[drift.first]].runs.front());
      entry["to"] = encode(*history.moments[trend->moments[drift.last]].runs.back());
    }
    if (trend->drop) drops.push_back(encode(*trend, *trend->drop));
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
  for (const Finding& finding : fleet.findings) {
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

}  // namespace rowbench::suite::survey
