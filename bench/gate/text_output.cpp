#include "bench/gate/output.hpp"
#include "bench/gate/wording.hpp"
#include "bench/report/text.hpp"
#include "bench/survey/display_text.hpp"

namespace rowbench::suite::gate {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string table_of(Rows rows, std::string_view alignment) {
  for (auto& row : rows) {
    for (std::string& cell : row) cell = display_text(cell);
  }
  return format_columns(rows, alignment) + '\n';
}

}  // namespace

std::string as_text(const Comparison& comparison) {
  Rows findings{finding_headings()};
  for (const Finding& finding : comparison.findings) findings.push_back(finding_cells(finding, comparison));
  std::string text = table_of(std::move(findings), finding_alignment);

  Rows changes{{"changed", "BASE", "NEW"}};
  for (const Change& change : comparison.changes)
    changes.push_back({change.what, change.base, change.candidate});
  if (!comparison.changes.empty()) text += table_of(std::move(changes), "lll");

  for (const std::string& line : explanations(comparison)) text += line + '\n';
  for (const auto* files : {&comparison.incomplete_base, &comparison.incomplete_candidate}) {
    for (const std::string& file : *files) text += "Incomplete: " + display_text(file) + '\n';
  }
  return text + verdict_line(comparison) + '\n';
}

}  // namespace rowbench::suite::gate
