#include <fmt/format.h>

#include <iostream>

#include "bench/run/checking/findings.hpp"
#include "bench/run/checking/google_test.hpp"
#include "bench/run/checking/modes.hpp"
#include "bench/run/session.hpp"
#include "bench/util/text.hpp"

namespace rowbench::suite {

CheckResult check_suite(const CheckRequest& request) {
  const std::optional<Shard> shard = accept_sharding();
  std::vector<Case> cases = select_cases(request.catalog, request.selection, Purpose::checking);
  SessionOptions options = request.options;
  options.left_out = left_out_of(cases, request.selection);
  Session session(std::move(cases), options, request.program);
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
  CheckFindings findings;
  session.run_untimed(check_with_google_test, [&](const Case& subject, const Outcome& outcome) {
    records.push_back({subject.name(), outcome, outcome.seconds});
    findings.add(subject, outcome);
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
