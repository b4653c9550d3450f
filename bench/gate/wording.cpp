#include "bench/gate/wording.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "bench/report/text.hpp"

namespace rowbench::suite::gate {
namespace {

template <class Test>
std::size_t count_findings(const Comparison& comparison, Test test) {
  return std::count_if(comparison.findings.begin(), comparison.findings.end(), test);
}

std::string format_ratio(double ratio) {
  return ratio >= 0.1 && ratio < 10 ? fmt::format("{:.3f}", ratio) : fmt::format("{:.3g}", ratio);
}

std::string format_side(const Figure& figure, const Policy& policy) {
  if (figure.runs == 0) return "-";
  return (figure.extrapolated ? "~" : "") +
         (policy.across_devices ? format_figure(figure.value) + '%' : format_time(figure.value));
}

std::string in_capitals(std::string_view word) {
  std::string capitals(word);
  for (char& letter : capitals) letter = static_cast<char>(std::toupper(letter));
  return capitals;
}

std::string missed_slowdown(double ratio) {
  if (ratio >= 1000) return "a slowdown of any size could have been missed";
  return fmt::format("a slowdown of up to {:g}% could have been missed", std::ceil(1000 * (ratio - 1)) / 10);
}

std::string remarks_on(const Finding& finding, const Policy& policy) {
  std::vector<std::string> remarks;
  if (!finding.reason.empty()) remarks.push_back(first_line(finding.reason));
  if (finding.exclusion) {
    remarks.push_back("excluded: " + finding.exclusion->reason);
  } else if (finding.interval) {
    if (!finding.gated) remarks.emplace_back("not gated");
    if (finding.threshold_percent != policy.threshold_percent)
      remarks.push_back(fmt::format("threshold {:g}%", finding.threshold_percent));
    if (const std::optional<Rule>& rule = finding.acceptance)
      remarks.push_back(fmt::format("up to {:g}% is accepted: {}", rule->percent, rule->reason));
  }
  if (finding.base.throttled) remarks.emplace_back("BASE throttled");
  if (finding.candidate.throttled) remarks.emplace_back("NEW throttled");
  return fmt::to_string(fmt::join(remarks, "; "));
}

}  // namespace

std::string verdict_line(const Comparison& comparison) {
  std::map<Verdict, std::size_t> counts;
  for (const Finding& finding : comparison.findings) {
    if (finding.gated || !finding.interval) ++counts[finding.verdict];
  }
  const auto tally = [&](Verdict verdict) { return fmt::format("{} {}", counts[verdict], name_of(verdict)); };

  std::vector<std::string> speeds;
  std::size_t gated = 0;
  for (const Verdict verdict :
       {Verdict::slower, Verdict::inconclusive, Verdict::accepted, Verdict::faster, Verdict::same}) {
    if (verdict == Verdict::accepted && counts[verdict] == 0) continue;
    speeds.push_back(tally(verdict));
    gated += counts[verdict];
  }
  std::string line = fmt::format("{}: {} of {}", in_capitals(comparison.outcome()), fmt::join(speeds, ", "),
                                 count_of(gated, "gated case"));
  if (const std::optional<double> ratio = comparison.worst_undecided_ratio())
    line += "; " + missed_slowdown(*ratio);
  for (const Verdict verdict : {Verdict::failed, Verdict::missing, Verdict::added, Verdict::skipped}) {
    if (counts[verdict] > 0) line += "; " + tally(verdict);
  }
  const auto mention = [&](std::size_t count, std::string_view what) {
    if (count > 0) line += fmt::format("; {} {}", count, what);
  };
  mention(count_findings(comparison, [](const Finding& f) { return f.exclusion.has_value(); }), "excluded");
  mention(
      count_findings(comparison,
                     [](const Finding& f) { return f.gated && (f.base.throttled || f.candidate.throttled); }),
      "throttled");
  mention(comparison.unselected_failures, "failed outside the selection");
  if (comparison.disturbed_runs > 0)
    line += "; a hardware error or another process in " + count_of(comparison.disturbed_runs, "run");
  if (comparison.base_commits > 1) line += fmt::format("; BASE mixes {} commits", comparison.base_commits);
  if (!comparison.incomplete_base.empty()) line += "; BASE is incomplete";
  if (!comparison.incomplete_candidate.empty()) line += "; NEW is incomplete";
  return line;
}

std::vector<std::string> explanations(const Comparison& comparison) {
  const Policy& policy = comparison.policy;
  std::vector<std::string> lines{
      policy.across_devices ? "The ratio is BASE's percent of the ceiling over NEW's."
                            : "The ratio is NEW's time over BASE's.",
      fmt::format(
          "Slower means that its whole interval is above {:g}{}. The gated intervals hold together with "
          "{:g}% confidence.",
          1 + policy.threshold_percent / 100, policy.rules.empty() ? "" : ", or the limit in its remarks",
          100 * (1 - family_miss_rate))};
  const auto any = [&](auto test) { return count_findings(comparison, test) > 0; };
  if (any([](const Finding& f) { return f.base.extrapolated || f.candidate.extrapolated; })) {
    lines.emplace_back("A figure marked ~ is extrapolated from the time of the leading rows.");
  }
  for (const Rule& rule : comparison.idle_rules) {
    lines.push_back(fmt::format("Rule {} of the policy {}.", rule.number,
                                rule.kind == Rule::Kind::accept ? "accepts a slowdown that no case here has"
                                                                : "matches no case here"));
  }
  const bool undecided = comparison.worst_undecided_ratio().has_value();
  if (policy.most_pairs) {
    if (undecided) lines.emplace_back("More --rounds may settle the inconclusive cases.");
  } else if (any([](const Finding& f) { return f.gated && f.base.runs == 1; })) {
    lines.push_back(fmt::format(
        "One report of BASE cannot show the noise between processes, so {:g}% is assumed (--noise).",
        policy.noise_percent));
    lines.emplace_back(
        "A CPU or a shared machine is often noisier than that. More runs sharpen the verdict.");
  } else if (undecided) {
    lines.emplace_back("More runs may settle the inconclusive cases.");
  }
  return lines;
}

std::vector<std::string> finding_headings() {
  return {"case", "verdict", "BASE", "NEW", "ratio", "interval", "runs", "remarks"};
}

std::vector<std::string> finding_cells(const Finding& finding, const Comparison& comparison) {
  const std::string_view verdict = name_of(finding.verdict);
  const std::optional<Interval>& interval = finding.interval;
  return {finding.name,
          comparison.fails(finding) ? in_capitals(verdict) : std::string(verdict),
          format_side(finding.base, comparison.policy),
          format_side(finding.candidate, comparison.policy),
          interval ? format_ratio(interval->ratio) : "-",
          interval ? format_ratio(interval->low) + " to " + format_ratio(interval->high) : "-",
          fmt::format("{}+{}", finding.base.runs, finding.candidate.runs),
          remarks_on(finding, comparison.policy)};
}

}  // namespace rowbench::suite::gate
