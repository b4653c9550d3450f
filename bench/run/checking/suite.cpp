#include <fmt/format.h>

#include <iostream>

#include "bench/run/checking/google_test.hpp"
#include "bench/run/checking/modes.hpp"
#include "bench/run/checking/search.hpp"
#include "bench/run/sanitizer.hpp"
#include "bench/util/regex.hpp"
#include "bench/util/text.hpp"

namespace rowbench::suite {
namespace {

/// "scan/inclusive_sum/f32/drawn_shapes/mine"
std::string name_of_drawn(Case kernel) {
  kernel.workload.shape.name = "drawn_shapes";
  return kernel.name();
}

/// A case for each variant and type of each user's implementation, if the shapes are the suite's to draw.
std::vector<Case> kernels_to_draw_for(const std::vector<Case>& cases, const Selection& selection) {
  if (!suite_named(selection.suite).draws_shapes || !selection.shapes.empty()) return {};
  std::vector<Case> kernels;
  std::set<std::string> seen;
  for (const Case& subject : cases) {
    const auto& problem = subject.workload.primitive->definition;
    if (subject.implementation->role == Role::user && !subject.workload.given &&
        !(problem && problem->has_own_inputs) && seen.insert(name_of_drawn(subject)).second)
      kernels.push_back(subject);
  }
  return kernels;
}

TestRecord check_drawn_shapes(const Case& kernel, const Session& session, const Regex& filter, Tally& tally,
                              CheckFindings& findings) {
  const std::uint64_t seed = session.check_options().seed;
  std::vector<Case> cases =
      on_drawn_shapes(kernel, Random(seed), session.gpu() ? session.gpu()->memory_bytes : 0);
  std::erase_if(cases, [&](const Case& subject) { return !filter.find(subject.name()); });
  std::cerr << fmt::format("Checking {}: {}.\n", name_of_drawn(kernel), count_of(cases.size(), "case"));
  const Clock::time_point start = Clock::now();
  const std::size_t failures = tally.failed.size();
  Search{session, &Checker::check_briefly, cases.size(),
         [&](std::size_t index) {
           return DrawnCase{cases[index], seed};
         }}
      .run(tally, findings);
  Outcome outcome;
  if (tally.interruption) outcome = {Outcome::Status::skipped, "the run was interrupted"};
  if (tally.failed.size() > failures)
    outcome = {Outcome::Status::failed, tally.failed.back().name + ": " + tally.failed.back().reason};
  return {name_of_drawn(kernel), outcome, seconds_between(start)};
}

}  // namespace

CheckResult check_suite(const CheckRequest& request) {
  const std::optional<Shard> shard = accept_sharding();
  std::vector<Case> cases = select_cases(request.catalog, request.selection, Purpose::checking);
  SessionOptions options = request.options;
  options.left_out = left_out_of(cases, request.selection);
  Session session(std::move(cases), options, request.program);
  session.fit_to_gpu(request.catalog, request.selection, Purpose::checking);
  const std::vector<Case> whole = session.cases(), kernels = kernels_to_draw_for(whole, request.selection);
  std::string remark = options.exact_buffers ? "; one launch of each, by --exact-buffers" : "";
  if (shard) {
    session.keep_shard(shard->index, shard->count);
    remark += fmt::format("; shard {} of {} holds {} of {}", shard->index, shard->count,
                          session.cases().size(), count_of(whole.size(), "case"));
  }
  if (session.cases().empty()) {  // More shards than workloads are no fault, as in GoogleTest.
    std::cout << "NOTHING TO CHECK" << remark << '\n';
    return {0, {}};
  }
  std::vector<TestRecord> records;
  CheckFindings findings;
  std::set<std::string> wrong;
  session.run_untimed(check_with_google_test, [&](const Case& subject, const Outcome& outcome) {
    records.push_back({subject.name(), outcome, outcome.seconds});
    findings.add(subject, outcome);
    if (outcome.status == Outcome::Status::failed) wrong.insert(name_of_drawn(subject));
    return "";
  });
  for (std::size_t i = records.size(); i < session.cases().size(); ++i) {
    records.push_back({session.cases()[i].name(), {Outcome::Status::skipped, "the run was interrupted"}});
  }

  Tally tally = session.tally();
  const Shard own = shard.value_or(Shard{0, 1});
  Sanitizers sanitizers(own.index == 0 ? whole : std::vector<Case>{}, session, tally);
  for (std::size_t i = own.index; i < kernels.size() && !tally.interruption; i += own.count) {
    if (!wrong.contains(name_of_drawn(kernels[i])) && (session.gpu() || !is_on_gpu(kernels[i])))
      records.push_back(
          check_drawn_shapes(kernels[i], session, Regex(request.selection.filter), tally, findings));
  }
  const std::size_t failures = tally.failed.size();
  remark += sanitizers.await(tally);
  for (const Incident& failure : std::span(tally.failed).subspan(failures))
    records.push_back({failure.name, {Outcome::Status::failed, failure.reason}});

  const Verdict verdict = judge(tally, session.gpu(), findings.remark() + remark);
  std::cout << findings.text() << display_lines(describe_incidents(tally)) << verdict.line << '\n';
  return {verdict.exit_code, records};
}

}  // namespace rowbench::suite
