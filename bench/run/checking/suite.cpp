#include <fmt/format.h>

#include <iostream>
#include <utility>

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

/// One search takes all the kernels, since a worker may be slow to start. After a failure another goes on
/// with the next.
std::vector<TestRecord> check_drawn_shapes(const std::vector<Case>& kernels, const Session& session,
                                           const Regex& filter, Tally& tally, CheckFindings& findings) {
  const std::uint64_t seed = session.check_options().seed;
  std::vector<TestRecord> records;
  std::vector<Case> cases;
  std::vector<std::size_t> owners;
  for (const Case& kernel : kernels) {
    std::ranges::copy_if(
        on_drawn_shapes(kernel, Random(seed), session.gpu() ? session.gpu()->memory_bytes : 0),
        std::back_inserter(cases),
        [&](const Case& subject) { return filter.find(subject.name()).has_value(); });
    std::cerr << fmt::format("Checking {}: {}.\n", name_of_drawn(kernel),
                             count_of(cases.size() - owners.size(), "case"));
    owners.resize(cases.size(), records.size());
    records.push_back({name_of_drawn(kernel)});
  }
  std::size_t next = 0;
  Clock::time_point latest = Clock::now();
  const auto count_time = [&] {
    records[owners[next]].seconds += seconds_between(std::exchange(latest, Clock::now()));
    return ++next < cases.size();
  };
  while (next < cases.size() && !tally.interruption) {
    const std::size_t failures = tally.failed.size();
    const auto draw = [&, first = next](std::size_t index) { return DrawnCase{cases[first + index], seed}; };
    Search{session,
           &Checker::check_briefly,
           cases.size() - next,
           draw,
           count_time,
           std::ranges::all_of(kernels,
                               [&](const Case& kernel) { return session.can_run_beside_its_like(kernel); })}
        .run(tally, findings);
    if (tally.failed.size() == failures) continue;
    records[owners[next]].outcome = {Outcome::Status::failed,
                                     tally.failed.back().name + ": " + tally.failed.back().reason};
    next = std::ranges::upper_bound(owners, owners[next]) - owners.begin();
  }
  for (; next < cases.size(); ++next)
    records[owners[next]].outcome = {Outcome::Status::skipped, "the run was interrupted"};
  return records;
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
  std::vector<Case> unrefuted;
  for (std::size_t i = own.index; i < kernels.size() && !tally.interruption; i += own.count) {
    if (!wrong.contains(name_of_drawn(kernels[i])) && (session.gpu() || !is_on_gpu(kernels[i])))
      unrefuted.push_back(kernels[i]);
  }
  std::ranges::copy(check_drawn_shapes(unrefuted, session, Regex(request.selection.filter), tally, findings),
                    std::back_inserter(records));
  const std::size_t failures = tally.failed.size();
  remark += sanitizers.await(tally);
  for (const Incident& failure : std::span(tally.failed).subspan(failures))
    records.push_back({failure.name, {Outcome::Status::failed, failure.reason}});

  const Verdict verdict = judge(tally, session.gpu(), findings.remark() + remark);
  std::cout << findings.text() << display_lines(describe_incidents(tally)) << verdict.line << '\n';
  return {verdict.exit_code, records};
}

}  // namespace rowbench::suite
