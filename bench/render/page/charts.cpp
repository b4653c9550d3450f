#include "bench/render/page/charts.hpp"

#include <algorithm>
#include <limits>

#include "bench/util/text.hpp"

namespace rowbench::suite::page {
namespace {

struct Extent {
  double low = std::numeric_limits<double>::max(), high = 0;
};

Extent extent_of(const std::vector<Series>& all, std::optional<double> ceiling) {
  Extent extent{.high = ceiling.value_or(0)};
  for (const Series& series : all) {
    for (const std::optional<Datum>& datum : series.data) {
      if (datum) extent = {std::min(extent.low, datum->value), std::max(extent.high, datum->value)};
    }
  }
  return extent;
}

Html draw_point(const Style& style, const Datum& datum, double x, double y) {
  Html point = style.marker(x, y, datum.extrapolated);
  if (datum.noisy) point += html(R"(<circle class="noisy" cx="{:.1f}" cy="{:.1f}" r="6"/>)", x, y);
  if (datum.throttled) point += html(R"(<path class="throttled" d="M{:.1f} {:.1f}m-6-6h12v12h-12z"/>)", x, y);
  return point;
}

Html draw_line(const Plot& plot, const std::vector<double>& positions, const Series& series) {
  std::string path;
  Html points;
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const std::optional<Datum>& datum = series.data[i];
    if (!datum) continue;
    const double x = plot.x(positions[i]), y = plot.y(datum->value);
    path += fmt::format("{}{:.1f} {:.1f}", i > 0 && series.data[i - 1] ? 'L' : 'M', x, y);
    points += html("<g><title>{}</title>{}</g>", datum->tip, draw_point(series.style, *datum, x, y));
  }
  return html(R"(<g {}><path class="line" d="{}"/>{}</g>)", series.style.attribute(), path, points);
}

Html draw_bar(const Plot& plot, const Style& style, const Datum& datum, double row) {
  const double start = plot.x(0), end = plot.x(datum.value), top = plot.y(row - 0.34),
               bottom = plot.y(row + 0.34);
  const Html bar =
      html(R"(<rect class="bar{}" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"/>)",
           datum.extrapolated ? " hollow" : "", start, top, std::max(end - start, 1.0), bottom - top);
  const Html figure = html(R"(<text class="figure" x="{:.1f}" y="{:.1f}">{}{}{}{}</text>)", end + 5,
                           plot.y(row) + 4, datum.extrapolated ? "~" : "", format_figure(datum.value),
                           datum.throttled ? " throttled" : "", datum.noisy ? " noisy" : "");
  return html("<g {}><title>{}</title>{}{}</g>", style.attribute(), datum.tip, bar, figure);
}

bool any_datum(const std::vector<Series>& all, bool Datum::*doubt) {
  return std::any_of(all.begin(), all.end(), [&](const Series& series) {
    return std::any_of(series.data.begin(), series.data.end(),
                       [&](const std::optional<Datum>& datum) { return datum && *datum.*doubt; });
  });
}

}  // namespace

Html LineChart::draw() const {
  const Extent extent = extent_of(series, ceiling);
  const Plot plot(
      log_axis(x_title, positions.front(), positions.back(), format_compact),
      logarithmic ? log_axis(y_title, extent.low, extent.high) : linear_axis(y_title, 0, 1.06 * extent.high),
      {});
  Html lines;
  for (const Series& each : series) lines = draw_line(plot, positions, each) + lines;
  return plot.draw(y_title + " against " + x_title, (ceiling ? plot.level_line(*ceiling) : Html{}) + lines);
}

Html BarChart::draw() const {
  struct Row {
    const Series* series;  ///< Null for a group's heading.
    std::size_t group;
  };
  std::vector<Row> rows;
  std::vector<std::string> labels;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    rows.push_back({nullptr, group});
    labels.emplace_back();
    for (const Series& each : series) {
      if (!each.data[group]) continue;
      rows.push_back({&each, group});
      labels.push_back(each.name);
    }
  }

  const bool has_remarks = any_datum(series, &Datum::throttled) || any_datum(series, &Datum::noisy);
  const double room_for_figures = has_remarks ? 1.35 : 1.14;
  const double row_height = std::clamp(250 / static_cast<double>(rows.size()), 17.0, 26.0);
  const Plot plot =
      row_plot(linear_axis(title, 0, room_for_figures * extent_of(series, ceiling).high), labels, row_height);
  Html marks = ceiling ? plot.upright_line(*ceiling) : Html{};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto [each, group] = rows[i];
    const auto row = static_cast<double>(i);
    marks += each != nullptr ? draw_bar(plot, each->style, *each->data[group], row)
                             : html(R"(<text class="heading" x="0" y="{:.1f}">{}</text>)", plot.y(row) + 5,
                                    groups[group]);
  }
  return plot.draw(title, marks);
}

std::vector<Key> LineChart::keys() const {
  std::vector<Key> keys;
  keys.reserve(series.size());
  for (const Series& each : series) keys.push_back({each.name, each.style.sample()});
  if (ceiling) keys.push_back(guide_key("ceiling"));
  for (const auto& [name, doubt] : {std::pair{"extrapolated", &Datum::extrapolated},
                                    {"throttled", &Datum::throttled},
                                    {"noisy", &Datum::noisy}}) {
    Datum example;
    example.*doubt = true;
    if (any_datum(series, doubt)) {
      keys.push_back({name, html(R"(<g class="doubt">{}</g>)", draw_point({}, example, 15, 6))});
    }
  }
  return keys;
}

Key guide_key(const std::string& name) { return {name, html(R"(<path class="guide" d="M2 6h21"/>)")}; }

Html legend(const std::vector<Key>& keys) {
  Html all;
  for (const Key& key : keys) all += html("<li>{}{}</li>", swatch(key.sample), key.name);
  return html(R"(<ul class="legend">{}</ul>)", all);
}

Html with_legend(const LineChart& chart) { return chart.draw() + legend(chart.keys()); }

}  // namespace rowbench::suite::page
