#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "bench/export/escape.hpp"
#include "bench/gate/output.hpp"
#include "bench/gate/wording.hpp"
#include "bench/report/text.hpp"

namespace rowbench::suite::gate {
namespace {

/// For each of the two tables of cases. GitHub refuses a comment of more than 65,536 characters.
constexpr std::size_t table_bytes = 25'000;

std::string findings_table(std::span<const Finding> findings, const Comparison& comparison) {
  std::string table = markdown_heading(finding_headings(), finding_alignment);
  for (; !findings.empty() && table.size() < table_bytes; findings = findings.subspan(1)) {
    std::vector<std::string> cells = finding_cells(findings.front(), comparison);
    for (std::string* foreign : {&cells.front(), &cells.back()}) *foreign = markdown_code(*foreign);
    table += markdown_row(cells);
  }
  if (findings.empty()) return table;
  return fmt::format("{}\nAnd {}; the text and JSON forms list all.\n", table,
                     count_of(findings.size(), "more case"));
}

std::string changes_table(const std::vector<Change>& changes) {
  std::string table = markdown_heading({"changed", "BASE", "NEW"}, "lll");
  for (const Change& change : changes) {
    table += markdown_row({change.what, markdown_code(change.base), markdown_code(change.candidate)});
  }
  return table;
}

}  // namespace

std::string as_markdown(const Comparison& comparison) {
  const std::vector<Finding>& all = comparison.findings;
  const auto first_quiet = std::find_if(all.begin(), all.end(), [&](const Finding& f) {
    return !comparison.fails(f) &&
           !(f.gated && f.verdict >= Verdict::inconclusive && f.verdict <= Verdict::faster);
  });
  const std::span<const Finding> notable(all.begin(), first_quiet), quiet(first_quiet, all.end());

  std::vector<std::string> blocks{fmt::format("### {}\n", verdict_line(comparison))};
  if (!notable.empty()) blocks.push_back(findings_table(notable, comparison));
  if (!comparison.changes.empty()) blocks.push_back(changes_table(comparison.changes));
  if (!quiet.empty()) {
    blocks.push_back(fmt::format("<details><summary>{}</summary>\n\n{}\n</details>\n",
                                 count_of(quiet.size(), notable.empty() ? "case" : "other case"),
                                 findings_table(quiet, comparison)));
  }
  blocks.push_back(fmt::format("{}\n", fmt::join(explanations(comparison), "\n")));
  return fmt::to_string(fmt::join(blocks, "\n"));
}

}  // namespace rowbench::suite::gate
