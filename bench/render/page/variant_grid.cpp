#include "bench/render/page/variant_grid.hpp"

#include "bench/render/page/parts.hpp"
#include "bench/render/page/table.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite::page {
namespace {

using Cases = std::vector<const Measurement*>;

/// The sweep fixes the bytes, so there its types have equal rows, but not equally many.
std::string rows_of(const Measurement& m) {
  const double columns = m.shape.ends_with(":gpu") ? stop_at(m.shape).columns : 0;
  return columns > 0 ? fmt::format("rows of {:.0f}", columns) : m.shape;
}

/// Of shapes that have equally many cases, the later one, which in the suites is the larger.
Cases cases_of_fullest_shape(const Report& report, const std::string& primitive, const std::string& impl) {
  std::map<std::string, Cases> cases_of_shape;
  const Cases* fullest = nullptr;
  for (const Measurement& m : report.benchmarks) {
    if (m.primitive != primitive || m.impl != impl) continue;
    Cases& cases = cases_of_shape[rows_of(m)];
    cases.push_back(&m);
    if (fullest == nullptr || cases.size() >= fullest->size()) fullest = &cases;
  }
  return fullest != nullptr ? *fullest : Cases{};
}

std::vector<std::string> distinct(const Cases& cases, std::string Measurement::*field) {
  std::vector<std::string> values;
  for (const Measurement* m : cases) {
    if (!contains(values, m->*field)) values.push_back(m->*field);
  }
  return values;
}

Cell shaded_cell(const Measurement& m) {
  return {html(R"(<span class="shaded" style="--share:{:.2f}" title="{}">{}{:.0f}{}</span>)",
               std::clamp(m.percent_of_ceiling / 100, 0.0, 1.0), m.name + ": " + format_time(m.real_time),
               m.extrapolated ? "~" : "", m.percent_of_ceiling, m.throttled || m.noisy ? "*" : "")};
}

}  // namespace

Html variant_grid(const Report& report, const Sweeps& sweeps) {
  const std::string impl = implementations_in(sweeps.at_full_size(), report).front();
  const Cases cases = cases_of_fullest_shape(report, sweeps.primitive, impl);
  if (cases.size() < 2) return {};

  std::vector<std::string> headings = distinct(cases, &Measurement::type);
  headings.insert(headings.begin(), "Variant");
  Table table(headings, 'l' + std::string(headings.size() - 1, 'r'));
  for (const std::string& variant : distinct(cases, &Measurement::variant)) {
    std::vector<Cell> row(headings.size());
    row.front() = {text(variant)};
    for (const Measurement* m : cases) {
      if (m->variant != variant) continue;
      row[std::find(headings.begin() + 1, headings.end(), m->type) - headings.begin()] = shaded_cell(*m);
    }
    table.add(row);
  }
  const bool doubtful =
      std::any_of(cases.begin(), cases.end(), [](auto* m) { return m->throttled || m->noisy; });
  return figure("By variant and type",
                fmt::format("{} on {}, in % of the ceiling.{}", impl, rows_of(*cases.front()),
                            doubtful ? " * is throttled or noisy." : ""),
                table.plain());
}

}  // namespace rowbench::suite::page
