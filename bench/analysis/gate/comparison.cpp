#include "bench/analysis/gate/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <set>
#include <tuple>

#include "bench/analysis/gate/namesakes.hpp"
#include "bench/analysis/gate/records.hpp"
#include "bench/report/findings.hpp"
#include "bench/report/standing.hpp"
#include "bench/util/text.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite::gate {
namespace {

std::vector<std::string> incomplete_files(const Side& side) {
  std::vector<std::string> files;
  for (const Report& run : side) {
    if (!run.complete) files.push_back(run.file);
  }
  return files;
}

std::size_t count_disturbed(const Side& side) { return std::ranges::count_if(side, shared_its_gpu); }

/// Whether some suite has no run that reached its end.
bool was_cut_short(const Side& side) {
  std::map<std::string, bool> has_ended;
  for (const Report& run : side) has_ended[suite_of(run)] |= run.complete;
  return std::ranges::any_of(has_ended, [](const auto& suite) { return !suite.second; });
}

bool is_gated(const std::string& name, const Record& record, const Policy& policy, bool cpu_only) {
  if (record.candidate.readings.empty() || rule_for(name, Rule::Kind::exclude, policy.rules)) return false;
  return policy.gate_every_role || is_gated_by_default(record.candidate.role, cpu_only);
}

SideResult summarise(const CaseRuns& runs, const Policy& policy) {
  SideResult figure{.runs = runs.readings.size()};
  Values logs;
  for (const auto& [run, reading] : runs.readings) {
    logs.push_back(std::log(figure_of(*reading, policy)));
    figure.extrapolated |= reading->extrapolated;
    figure.throttled |= reading->throttled;
    for (const auto& [name, mark] : favours) {
      if ((reading->*mark).value_or(false)) figure.favours.insert(name);
    }
  }
  if (figure.runs > 0) figure.value = std::exp(median(logs));
  return figure;
}

std::string why_absent(const CaseRuns& runs, const std::string& side) {
  if (!runs.failures.empty()) return "failed in " + side + ": " + *runs.failures.begin();
  if (runs.skip != nullptr) return "skipped in " + side + ": " + runs.skip->reason;
  return "not in " + side;
}

/// The verdict on a case that has no speed to judge, and the reason.
std::pair<Status, std::string> account_for(const std::string& name, const Record& record) {
  const bool in_base = !record.base.readings.empty(), in_candidate = !record.candidate.readings.empty();
  if (!record.candidate.failures.empty())
    return {Status::failed,
            fmt::to_string(fmt::join(record.candidate.failures, name == hardware ? "; " : "\n"))};
  if (name == hardware && !record.base.failures.empty())
    return {Status::failed, why_absent(record.base, "BASE")};
  if (in_candidate && record.is_skipped_more()) {
    const CaseRuns& own = record.candidate;
    return {Status::missing,
            why_absent(own, fmt::format("{} of {} runs of NEW", own.skips, own.skips + own.readings.size()))};
  }
  if (in_base && in_candidate) return {Status::inconclusive, "no round measured it on both sides"};
  if (in_candidate) return {Status::added, why_absent(record.base, "BASE")};
  if (in_base) return {Status::missing, why_absent(record.candidate, "NEW")};
  return {Status::skipped, record.candidate.skip != nullptr ? why_absent(record.candidate, "NEW")
                                                            : why_absent(record.base, "BASE")};
}

Status judge_speed(const Interval& interval, const ComparedCase& compared) {
  const Status status = judge(interval, compared.threshold_percent);
  if (compared.is_newly_favoured() && status > Status::inconclusive) return Status::inconclusive;
  if (!compared.acceptance || status > Status::inconclusive) return status;
  const Status lenient = judge(interval, std::max(compared.threshold_percent, compared.acceptance->percent));
  return std::min(lenient, compared.is_newly_favoured() ? Status::inconclusive : Status::accepted);
}

ComparedCase examine(const std::string& name, const Record& record, bool gated, const Policy& policy,
                     Estimator& estimator) {
  const std::optional<Rule> threshold = rule_for(name, Rule::Kind::threshold, policy.rules);
  ComparedCase compared{.name = name,
                        .gated = gated,
                        .base = summarise(record.base, policy),
                        .candidate = summarise(record.candidate, policy),
                        .threshold_percent = threshold ? threshold->percent : policy.threshold_percent,
                        .acceptance = rule_for(name, Rule::Kind::accept, policy.rules),
                        .exclusion = rule_for(name, Rule::Kind::exclude, policy.rules)};
  const Evidence evidence = evidence_of(record, policy);
  if (evidence.has_both_sides() && record.candidate.failures.empty()) {
    // No share of the miss rate is kept for such a look.
    const bool too_early = policy.most_pairs && gated && !evidence.is_paired;
    const Interval interval = estimator.interval_of(evidence);
    compared.status = too_early ? Status::inconclusive : judge_speed(interval, compared);
    // A partly skipped case may fail, but never pass.
    if (!record.is_skipped_more() || (gated && compared.status == Status::slower))
      compared.interval = interval;
  }
  if (!compared.interval) std::tie(compared.status, compared.reason) = account_for(name, record);
  return compared;
}

std::size_t count_unselected_failures(const Side& candidate, const std::map<std::string, Record>& records) {
  std::set<std::string> names;
  for (const Report& run : candidate) {
    for (const Incident& failure : run.failed) names.insert(benchmark_name(failure.name));
  }
  for (const auto& [name, record] : records) {
    if (!record.candidate.failures.empty()) names.erase(benchmark_name(name));
  }
  return names.size();
}

std::vector<Rule> idle_rules_of(const Comparison& comparison) {
  std::vector<Rule> rules = comparison.policy.rules;
  std::erase_if(rules, [&](const Rule& rule) {
    return std::any_of(comparison.cases.begin(), comparison.cases.end(), [&](const ComparedCase& f) {
      const bool is_well = f.status == Status::same || f.status == Status::faster;
      return rule.matches(f.name) && !(rule.kind == Rule::Kind::accept && is_well);
    });
  });
  return rules;
}

void put_worst_first(Comparison& comparison) {
  const auto rank = [&](const ComparedCase& f) {
    return std::tuple(!comparison.fails(f), !f.interval, f.interval && !f.gated, f.status,
                      f.interval ? -f.interval->ratio : 0);
  };
  std::stable_sort(comparison.cases.begin(), comparison.cases.end(),
                   [&](const ComparedCase& a, const ComparedCase& b) { return rank(a) < rank(b); });
}

void require_substance(const Comparison& comparison) {
  const auto any = [&](auto test) {
    return std::any_of(comparison.cases.begin(), comparison.cases.end(), test);
  };
  if (!any([](const ComparedCase& f) {
        return f.base.runs > 0 && (f.candidate.runs > 0 || f.status == Status::failed);
      })) {
    std::string message = "BASE and NEW have no measured case in common";
    if (!comparison.incomplete_candidate.empty()) message += "; NEW is incomplete";
    if (!comparison.cases.empty()) {
      const ComparedCase& first = comparison.cases.front();
      message += "\nFor one, " + display_text(first.name + ": " + first_line(first.reason));
    }
    throw InputError(message);
  }
  if (!comparison.passes() || any([](const ComparedCase& f) { return f.interval && f.gated; })) return;
  if (any([](const ComparedCase& f) { return f.gated && f.status == Status::missing; }))
    throw InputError("runs of NEW skipped every gated case");
  if (any([](const ComparedCase& f) { return f.interval && f.exclusion; }))
    throw InputError("the policy excludes every case that would be gated");
  throw InputError(
      "no case that BASE and NEW have in common is gated by default; --impl names those to gate");
}

}  // namespace

std::string_view name_of(Status status) {
  constexpr std::array names{"failed", "missing", "slower", "inconclusive", "accepted",
                             "faster", "same",    "added",  "skipped"};
  return names.at(static_cast<std::size_t>(status));
}

Status judge(const Interval& interval, double threshold_percent) {
  const double limit = 1 + threshold_percent / 100;
  if (interval.low > limit) return Status::slower;
  if (interval.high > limit) return Status::inconclusive;
  return interval.high < 1 && interval.low < 1 / limit ? Status::faster : Status::same;
}

bool Comparison::fails(const ComparedCase& compared) const {
  if (compared.status == Status::failed) return true;
  if (compared.status == Status::missing) return !policy.allow_missing && !compared.exclusion;
  return compared.gated &&
         (compared.status == Status::slower || (compared.status == Status::inconclusive && policy.strict));
}

bool Comparison::passes() const {
  return incomplete_candidate.empty() &&
         std::none_of(cases.begin(), cases.end(),
                      [&](const ComparedCase& compared) { return fails(compared); });
}

std::optional<double> Comparison::worst_undecided_ratio() const {
  std::optional<double> worst;
  for (const ComparedCase& compared : cases) {
    if (!compared.is_undecided()) continue;
    if (!compared.interval || compared.is_newly_favoured() ||
        (policy.most_pairs && compared.candidate.runs < fewest_pairs))
      return std::numeric_limits<double>::infinity();
    worst = std::max(worst.value_or(1), compared.interval->high);
  }
  return worst;
}

std::string_view Comparison::outcome() const {
  return !passes() ? "fail" : worst_undecided_ratio() ? "inconclusive" : "pass";
}

Comparison compare(const Side& base, const Side& candidate, const Policy& policy) {
  require_comparable(base, candidate, policy.across_devices);
  const std::map<std::string, Record> records = records_of(base, candidate, policy);
  const bool cpu_only =
      std::ranges::none_of(base, &Report::used_gpu) && std::ranges::none_of(candidate, &Report::used_gpu);

  const bool base_was_cut_short = was_cut_short(base);

  std::vector<Evidence> family;
  for (const auto& [name, record] : records) {
    Evidence evidence = evidence_of(record, policy);
    if (evidence.has_both_sides() && is_gated(name, record, policy, cpu_only))
      family.push_back(std::move(evidence));
  }
  const std::size_t looks = policy.most_pairs ? *policy.most_pairs - fewest_pairs + 1 : 1;
  Estimator estimator(family, looks, policy.noise_percent / 100);

  Comparison comparison{.policy = policy,
                        .base_runs = base.size(),
                        .candidate_runs = candidate.size(),
                        .incomplete_base = incomplete_files(base),
                        .incomplete_candidate = incomplete_files(candidate),
                        .changes = changes_between(base, candidate),
                        .base_commits = count_commits(base),
                        .unselected_failures = count_unselected_failures(candidate, records),
                        .disturbed_runs = count_disturbed(base) + count_disturbed(candidate)};
  for (const auto& [name, record] : records) {
    ComparedCase& compared = comparison.cases.emplace_back(
        examine(name, record, is_gated(name, record, policy, cpu_only), policy, estimator));
    if (base_was_cut_short && compared.gated && compared.status == Status::added)
      compared.status = Status::missing, compared.reason = "BASE stopped without measuring it";
  }
  put_worst_first(comparison);
  comparison.idle_rules = idle_rules_of(comparison);
  require_substance(comparison);
  return comparison;
}

}  // namespace rowbench::suite::gate
