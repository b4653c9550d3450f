#include <fmt/format.h>

#include <iostream>
#include <map>
#include <sstream>

#include "bench/checking/google_test.hpp"
#include "bench/checking/modes.hpp"
#include "bench/report/text.hpp"
#include "bench/runner/verdict.hpp"
#include "bench/survey/display_text.hpp"

namespace rowbench::suite {
namespace {

/// What implementations lack without having promised it, or were not checked for, counted for each primitive
/// and implementation.
class Findings {
 public:
  void add(const Case& subject, const std::string& lines) {
    cases_ += lines.empty() ? 0 : 1;
    std::istringstream stream(lines);
    for (std::string finding; std::getline(stream, finding);) {
      const std::string heading =
          fmt::format("{} {} {}", subject.workload.primitive->name, subject.implementation->name, finding);
      workloads_[heading].push_back(subject.workload.name());
    }
  }

  std::string text() const {
    std::string text;
    for (const auto& [heading, workloads] : workloads_) {
      text += fmt::format("FINDING {} ({}, first {})\n", heading, count_of(workloads.size(), "case"),
                          workloads.front());
    }
    return text;
  }

  /// For the verdict's line.
  std::string remark() const {
    return cases_ == 0 ? "" : fmt::format("; findings in {}", count_of(cases_, "case"));
  }

 private:
  std::size_t cases_ = 0;
  std::map<std::string, std::vector<std::string>> workloads_;
};

}  // namespace

CheckResult check_suite(const CheckRequest& request) {
  const std::optional<Shard> shard = accept_sharding();
  Session session(select_cases(request.catalog, request.selection, Purpose::checking), request.options,
                  request.program);
  session.fit_to_gpu(request.catalog, request.selection, Purpose::checking);
  std::string remark;
  if (shard) {
    const std::size_t all = session.cases().size();
    session.keep_shard(shard->index, shard->count);
    remark = fmt::format("; shard {} of {} holds {} of {}", shard->index, shard->count,
                         session.cases().size(), count_of(all, "case"));
  }
  if (session.cases().empty()) {  // More shards than workloads are no fault, as in GoogleTest.
    std::cout << "NOTHING TO CHECK" << remark << '\n';
    return {0, {}};
  }
  std::vector<TestRecord> records;
  Findings findings;
  session.run_untimed(check_with_google_test, [&](const Case& subject, const Outcome& outcome) {
    records.push_back({subject.name(), outcome, outcome.seconds});
    if (outcome.status == Outcome::Status::passed) findings.add(subject, outcome.detail);
    return "";
  });
  for (std::size_t i = records.size(); i < session.cases().size(); ++i) {
    records.push_back({session.cases()[i].name(), {Outcome::Status::skipped, "the run was interrupted"}});
  }

  const Verdict verdict = judge(session.tally(), session.gpu(), findings.remark() + remark);
  std::cout << findings.text() << display_lines(describe_incidents(session.tally())) << verdict.line << '\n';
  return {verdict.exit_code, records};
}

}  // namespace rowbench::suite
