#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "bench/render/comparison.hpp"
#include "bench/render/markdown.hpp"
#include "bench/report/standing.hpp"
#include "bench/util/text.hpp"

namespace rowbench::suite::gate {
namespace {

template <class Test>
std::size_t count_cases(const Comparison& comparison, Test test) {
  return std::count_if(comparison.cases.begin(), comparison.cases.end(), test);
}

std::string format_ratio(double ratio) {
  return ratio >= 0.1 && ratio < 10 ? fmt::format("{:.3f}", ratio) : fmt::format("{:.3g}", ratio);
}

std::string format_side(const SideResult& figure, const Policy& policy) {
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

std::string remarks_on(const ComparedCase& compared, const Policy& policy) {
  std::vector<std::string> remarks;
  if (!compared.reason.empty()) remarks.push_back(first_line(compared.reason));
  if (compared.exclusion) {
    remarks.push_back("excluded: " + compared.exclusion->reason);
  } else if (compared.interval) {
    if (!compared.gated) remarks.emplace_back("not gated");
    if (compared.threshold_percent != policy.threshold_percent)
      remarks.push_back(fmt::format("threshold {:g}%", compared.threshold_percent));
    if (const std::optional<Rule>& rule = compared.acceptance)
      remarks.push_back(fmt::format("up to {:g}% is accepted: {}", rule->percent, rule->reason));
  }
  for (const auto& [name, side] : {std::pair{"BASE ", &compared.base}, {"NEW ", &compared.candidate}}) {
    if (side->throttled) remarks.push_back(name + std::string("throttled"));
    for (const std::string& mark : side->favours) remarks.push_back(name + mark);
  }
  return fmt::to_string(fmt::join(remarks, "; "));
}

/// Sentences on how to read the table. They hold no text from a report.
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
  const auto any = [&](auto test) { return count_cases(comparison, test) > 0; };
  if (any([](const ComparedCase& f) { return f.base.extrapolated || f.candidate.extrapolated; })) {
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
  } else if (any([](const ComparedCase& f) { return f.gated && f.base.runs == 1; })) {
    lines.push_back(
        fmt::format("One report of BASE cannot show the noise between processes, so it is taken from the "
                    "cases that got faster, and to be at least {:g}% (--noise).",
                    policy.noise_percent));
    lines.emplace_back("More runs sharpen the verdict.");
  } else if (undecided) {
    lines.emplace_back("More runs may settle the inconclusive cases.");
  }
  return lines;
}

std::vector<std::string> case_headings() {
  return {"case", "verdict", "BASE", "NEW", "ratio", "interval", "runs", "remarks"};
}

constexpr std::string_view case_alignment = "llrrrlrl";

/// The name is the first cell and the remarks are the last; no other holds text from a report.
std::vector<std::string> case_cells(const ComparedCase& compared, const Comparison& comparison) {
  const std::string_view status = name_of(compared.status);
  const std::optional<Interval>& interval = compared.interval;
  return {compared.name,
          comparison.fails(compared) ? in_capitals(status) : std::string(status),
          format_side(compared.base, comparison.policy),
          format_side(compared.candidate, comparison.policy),
          interval ? format_ratio(interval->ratio) : "-",
          interval ? format_ratio(interval->low) + " to " + format_ratio(interval->high) : "-",
          fmt::format("{}+{}", compared.base.runs, compared.candidate.runs),
          remarks_on(compared, comparison.policy)};
}

using Rows = std::vector<std::vector<std::string>>;

std::string table_of(Rows rows, std::string_view alignment) {
  for (auto& row : rows) {
    for (std::string& cell : row) cell = display_text(cell);
  }
  return format_columns(rows, alignment) + '\n';
}

/// For each of the two tables of cases. GitHub refuses a comment of more than 65,536 characters.
constexpr std::size_t table_bytes = 25'000;

std::string cases_table(std::span<const ComparedCase> cases, const Comparison& comparison) {
  std::string table = markdown_heading(case_headings(), case_alignment);
  for (; !cases.empty() && table.size() < table_bytes; cases = cases.subspan(1)) {
    std::vector<std::string> cells = case_cells(cases.front(), comparison);
    for (std::string* foreign : {&cells.front(), &cells.back()}) *foreign = markdown_code(*foreign);
    table += markdown_row(cells);
  }
  if (cases.empty()) return table;
  return fmt::format("{}\nAnd {}; the text and JSON forms list all.\n", table,
                     count_of(cases.size(), "more case"));
}

std::string changes_table(const std::vector<ChangedFact>& changes) {
  std::string table = markdown_heading({"changed", "BASE", "NEW"}, "lll");
  for (const ChangedFact& change : changes) {
    table +=
        markdown_row({markdown_code(change.name), markdown_code(change.before), markdown_code(change.after)});
  }
  return table;
}

}  // namespace

std::string verdict_line(const Comparison& comparison) {
  std::map<Status, std::size_t> counts;
  for (const ComparedCase& compared : comparison.cases) {
    if (compared.gated || !compared.interval) ++counts[compared.status];
  }
  const auto tally = [&](Status status) { return fmt::format("{} {}", counts[status], name_of(status)); };

  std::vector<std::string> speeds;
  std::size_t gated = 0;
  for (const Status status :
       {Status::slower, Status::inconclusive, Status::accepted, Status::faster, Status::same}) {
    if (status == Status::accepted && counts[status] == 0) continue;
    speeds.push_back(tally(status));
    gated += counts[status];
  }
  std::string line = fmt::format("{}: {} of {}", in_capitals(comparison.outcome()), fmt::join(speeds, ", "),
                                 count_of(gated, "gated case"));
  if (const std::optional<double> ratio = comparison.worst_undecided_ratio())
    line += "; " + missed_slowdown(*ratio);
  for (const Status status : {Status::failed, Status::missing, Status::added, Status::skipped}) {
    if (counts[status] > 0) line += "; " + tally(status);
  }
  const auto mention = [&](std::size_t count, std::string_view what) {
    if (count > 0) line += fmt::format("; {} {}", count, what);
  };
  mention(count_cases(comparison, [](const ComparedCase& f) { return f.exclusion.has_value(); }), "excluded");
  mention(count_cases(
              comparison,
              [](const ComparedCase& f) { return f.gated && (f.base.throttled || f.candidate.throttled); }),
          "throttled");
  mention(count_cases(comparison, [](const ComparedCase& f) { return f.interval && f.is_newly_favoured(); }),
          "newly marked");
  for (const ComparedCase& compared : comparison.cases) {
    if (compared.name == hardware && compared.status == Status::failed) line += "; a hardware error";
  }
  mention(comparison.unselected_failures, "failed outside the selection");
  if (comparison.disturbed_runs > 0)
    line += "; another process on the GPU in " + count_of(comparison.disturbed_runs, "run");
  if (comparison.base_commits > 1) line += fmt::format("; BASE mixes {} commits", comparison.base_commits);
  if (!comparison.incomplete_base.empty()) line += "; BASE is incomplete";
  if (!comparison.incomplete_candidate.empty()) line += "; NEW is incomplete";
  return line;
}

std::string as_text(const Comparison& comparison) {
  Rows cases{case_headings()};
  for (const ComparedCase& compared : comparison.cases) cases.push_back(case_cells(compared, comparison));
  std::string text = table_of(std::move(cases), case_alignment);

  Rows changes{{"changed", "BASE", "NEW"}};
  for (const ChangedFact& change : comparison.changes)
    changes.push_back({change.name, change.before, change.after});
  if (!comparison.changes.empty()) text += table_of(std::move(changes), "lll");

  for (const std::string& line : explanations(comparison)) text += line + '\n';
  for (const auto* files : {&comparison.incomplete_base, &comparison.incomplete_candidate}) {
    for (const std::string& file : *files) text += "Incomplete: " + display_text(file) + '\n';
  }
  return text + verdict_line(comparison) + '\n';
}

std::string as_markdown(const Comparison& comparison) {
  const std::vector<ComparedCase>& all = comparison.cases;
  const auto first_quiet = std::find_if(all.begin(), all.end(), [&](const ComparedCase& f) {
    return !comparison.fails(f) &&
           !(f.gated && f.status >= Status::inconclusive && f.status <= Status::faster);
  });
  const std::span<const ComparedCase> notable(all.begin(), first_quiet), quiet(first_quiet, all.end());

  std::vector<std::string> blocks{fmt::format("### {}\n", verdict_line(comparison))};
  if (!notable.empty()) blocks.push_back(cases_table(notable, comparison));
  if (!comparison.changes.empty()) blocks.push_back(changes_table(comparison.changes));
  if (!quiet.empty()) {
    blocks.push_back(fmt::format("<details><summary>{}</summary>\n\n{}\n</details>\n",
                                 count_of(quiet.size(), notable.empty() ? "case" : "other case"),
                                 cases_table(quiet, comparison)));
  }
  blocks.push_back(fmt::format("{}\n", fmt::join(explanations(comparison), "\n")));
  return fmt::to_string(fmt::join(blocks, "\n"));
}

}  // namespace rowbench::suite::gate
