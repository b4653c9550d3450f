#include "bench/report/standing.hpp"

#include <fmt/format.h>

#include "bench/report/findings.hpp"
#include "bench/util/text.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

using State = Standing::State;

std::string line_of(const std::vector<Incident>& failures) {
  const std::size_t more = failures.size() - 1;
  return fmt::format("{}: {}{}", failures.front().name, first_line(failures.front().reason),
                     more > 0 ? fmt::format(" (and {} more)", more) : "");
}

}  // namespace

std::vector<Incident> hardware_errors_of(const Report& report) {
  std::vector<Incident> errors;
  for (const Health::Finding& finding : findings_of(report)) {
    if (!report.health && finding.severity == "faulty") errors.push_back({hardware, finding.detail});
  }
  return errors;
}

Standing standing_of(const Report& report) {
  std::vector<Incident> failures = hardware_errors_of(report);
  std::erase_if(failures, [&](const Incident& error) { return contains(report.failed, error); });
  failures.insert(failures.end(), report.failed.begin(), report.failed.end());
  if (report.health && report.health->verdict != "HEALTHY") {
    const std::string& word = report.health->verdict;
    const std::string reason = failures.empty() ? report.verdict_line.value_or(word) : line_of(failures);
    if (failures.empty()) failures.push_back({whole_run, reason});
    return {word == "FAULTY" ? State::failed
            : word == "SLOW" ? State::slow
                             : State::incomplete,
            reason, failures};
  }
  if (!failures.empty()) return {State::failed, line_of(failures), failures};
  if (!report.complete)
    return {State::incomplete, "the run stopped after " + count_of(report.benchmarks.size(), "case")};
  if (report.verdict != "fail") return {report.verdict == "cpu_only" ? State::cpu_only : State::passed};
  const std::string reason = report.benchmarks.empty() ? "no case ran"
                             : report.skipped.empty()
                                 ? "the report's own verdict is fail"
                                 : fmt::format("it skipped {}, which its flags did not allow",
                                               count_of(report.skipped.size(), "case"));
  return {State::failed, reason, {{whole_run, reason}}};
}

std::optional<std::string> summary_of(const Report& report) {
  const Standing standing = standing_of(report);
  return standing.is_fault() && report.verdict != "fail" ? "FAIL: " + standing.reason : report.verdict_line;
}

}  // namespace rowbench::suite
