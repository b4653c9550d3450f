#include "bench/render/page/fleet_charts.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "bench/render/page/charts.hpp"
#include "bench/render/page/parts.hpp"
#include "bench/render/page/sweeps.hpp"
#include "bench/util/text.hpp"

namespace rowbench::suite::page {
namespace {

using analysis::Measure;
using analysis::Model;
using analysis::Place;

Html ceiling_card(const analysis::Fleet& fleet, const Palette& palette) {
  BarChart chart{.title = "Bandwidth (GB/s)"};
  for (const Model& model : fleet.models) {
    if (model.measures.empty()) continue;
    const std::size_t group = chart.groups.size();
    chart.groups.push_back(fmt::format("{} × {}", model.members.size(), model.name));
    for (const Measure& measure : model.measures) {
      if (!measure.is_ceiling) continue;
      Series& bar = chart.series.emplace_back(Series{measure.name, palette[model.name]});
      bar.data.resize(fleet.models.size());
      bar.data[group] = {measure.median / 1e9, format_rate(measure.median)};
    }
  }
  return figure("Ceilings", "The median of each model.", chart.series.empty() ? Html{} : chart.draw());
}

/// The cases of each model's leading implementations, with the model's name in place of theirs.
std::vector<Measurement> leading_cases(const analysis::Fleet& fleet) {
  std::vector<Measurement> cases;
  for (const Model& model : fleet.models) {
    for (const Sweeps& sweeps : find_sweeps(model.cases)) {
      const std::string leader = implementations_in(sweeps.at_full_size(), *model.members.front()).front();
      for (const Measurement& m : model.cases) {
        if (m.primitive == sweeps.primitive && m.impl == leader) cases.emplace_back(m).impl = model.name;
      }
    }
  }
  return cases;
}

Html row_length_card(const analysis::Fleet& fleet, const Sweeps& sweeps, const Palette& palette) {
  if (sweeps.by_row_length.empty()) return {};
  LineChart chart{.x_title = "Row length (items)", .y_title = "Throughput (GB/s)"};
  for (const Stop& stop : sweeps.by_row_length) chart.positions.push_back(stop.columns);
  for (const Model& model : fleet.models) {
    Series series{model.name, palette[model.name], std::vector<std::optional<Datum>>(chart.positions.size())};
    bool is_drawn = false;
    for (std::size_t i = 0; i < series.data.size(); ++i) {
      const Measurement* m = sweeps.by_row_length[i].find(model.name);
      if (m == nullptr) continue;
      series.data[i] = {m->bytes_per_second / 1e9, m->name + '\n' + format_rate(m->bytes_per_second),
                        m->extrapolated};
      is_drawn = true;
    }
    if (is_drawn) chart.series.push_back(series);
  }
  return figure(
      sweeps.primitive + " by row length",
      fmt::format("{}, {}: each model's median for its leading implementation.", sweeps.variant, sweeps.type),
      with_legend(chart));
}

double percent_off(const Place& place) { return 100 * (place.ratio() - 1); }

Html draw_members(const Plot& plot, const Model& model, std::size_t row, Style style) {
  const Measure& measure = model.measures[row];
  Html dots, slow_dots, name_of_slowest;
  double slowest = 0;
  for (std::size_t member = 0; member < model.members.size(); ++member) {
    const std::optional<Place>& place = measure.places[member];
    if (!place) continue;
    // Steps of the golden ratio spread any number of dots evenly over the row's height.
    const double scatter = std::fmod(static_cast<double>(member) * std::numbers::phi + 0.5, 1) - 0.5;
    const double x = plot.x(percent_off(*place)), y = plot.y(static_cast<double>(row) + 0.55 * scatter);
    const Report& report = *model.members[member];
    const Html tip = html("<title>{} {}: {}</title>", host_of(report),
                          report.device ? report.device->uuid : "", format_rate(place->rate));
    if (!place->slow) {
      dots += html(R"(<circle class="dot" cx="{:.1f}" cy="{:.1f}" r="3">{}</circle>)", x, y, tip);
      continue;
    }
    const double centre = plot.y(static_cast<double>(row));
    slow_dots += html("<g>{}{}</g>", tip, Style{.shape = 4}.marker(x, centre + 4));
    if (percent_off(*place) > slowest) continue;
    slowest = percent_off(*place);
    name_of_slowest =
        html(R"(<text class="figure" x="{:.1f}" y="{:.1f}">{}</text>)", x - 5, centre - 4, host_of(report));
  }
  return html(R"(<g {}>{}</g><g class="slower">{}{}</g>)", style.attribute(), dots, slow_dots,
              name_of_slowest);
}

}  // namespace

Html model_cards(const analysis::Fleet& fleet, const Palette& palette) {
  Html cards = ceiling_card(fleet, palette);
  const std::vector<Measurement> cases = leading_cases(fleet);
  for (const Sweeps& sweeps : find_sweeps(cases)) cards += row_length_card(fleet, sweeps, palette);
  return cards;
}

Html sibling_chart(const Model& model, double threshold_percent, Style style) {
  if (model.members.size() < 2 || model.measures.empty()) return {};
  double low = -threshold_percent, high = threshold_percent / 2;
  std::vector<std::string> labels;
  for (const Measure& measure : model.measures) {
    labels.push_back(measure.name);
    for (const std::optional<Place>& place : measure.places) {
      if (place) low = std::min(low, percent_off(*place)), high = std::max(high, percent_off(*place));
    }
  }
  const double room = 0.06 * (high - low);
  const Plot plot =
      row_plot(linear_axis("GB/s against the siblings' median (%)", low - room, high + room), labels, 32);
  Html marks = plot.upright_line(-threshold_percent);
  for (std::size_t row = 0; row < labels.size(); ++row) marks += draw_members(plot, model, row, style);
  return plot.draw("Each " + model.name + " against its siblings", marks);
}

}  // namespace rowbench::suite::page
