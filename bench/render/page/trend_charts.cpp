#include "bench/render/page/trend_charts.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "bench/render/page/plot.hpp"

namespace rowbench::suite::page {
namespace {

using analysis::History;
using analysis::Step;
using analysis::Timeline;

constexpr std::size_t most_markers = 60;

/// Moments lie evenly, whatever the time between them.
Axis time_axis(const History& history) {
  constexpr std::size_t most_ticks = 4, date_length = 10;
  const std::vector<analysis::Moment>& moments = history.moments;
  const bool by_commit = history.options.by_commit;
  const bool one_day =
      !by_commit && moments.back().name.starts_with(moments.front().name.substr(0, date_length));
  const auto last = static_cast<double>(moments.size() - 1);
  const double room = std::max(0.02 * last, 0.2);
  Axis axis{.title = by_commit ? "Commit" : "Run, by date (UTC)",
            .low = -room,
            .high = last + room,
            .ruled = false};
  if (one_day) axis.title = "Run, by time (UTC) on " + moments.front().name.substr(0, date_length);

  const std::size_t ticks = std::min(moments.size(), most_ticks);
  for (std::size_t i = 0; i < ticks; ++i) {
    const std::size_t moment = i * (moments.size() - 1) / std::max<std::size_t>(ticks - 1, 1);
    const std::string& name = moments[moment].name;
    const std::size_t begin = one_day ? std::min(date_length + 1, name.size()) : 0;
    axis.ticks.push_back({static_cast<double>(moment), name.substr(begin, date_length)});
  }
  return axis;
}

/// The unit in which a trend is drawn.
struct Scale {
  const Timeline& trend;
  std::string title = "Throughput (GB/s)";
  double unit = 1e9;

  explicit Scale(const Timeline& drawn) : trend(drawn) {
    if (!trend.is_timed) return;
    constexpr std::array names{"ns", "us", "ms", "s"};
    const double thousands =
        std::clamp(std::floor(std::log10(trend.figure(trend.rates.back())) / 3), 0.0, 3.0);
    title = fmt::format("Time ({})", names.at(static_cast<std::size_t>(thousands)));
    unit = std::pow(1000, thousands);
  }

  double operator()(double rate) const { return trend.figure(rate) / unit; }

  /// Never so narrow that a steady case looks restless.
  Axis axis() const {
    const auto [least, most] = std::minmax_element(trend.rates.begin(), trend.rates.end());
    const double one = (*this)(*least), other = (*this)(*most);
    const double middle = (one + other) / 2, reach = std::max(0.65 * std::abs(other - one), 0.08 * middle);
    return linear_axis(title, std::max(middle - reach, 0.0), middle + reach);
  }
};

const char* class_of(const Step& step) { return step.ratio() < 1 ? "step slower" : "step faster"; }

/// Half-way between the last moment known to be on one level and the first on the next.
double position_of(const Timeline& trend, const Step& step) {
  return static_cast<double>(trend.moments[step.earliest - 1] + trend.moments[step.latest]) / 2;
}

Html draw_steps(const Plot& plot, const Timeline& trend, const Scale& scale) {
  Html steps;
  for (const Step& step : trend.steps) {
    // The label goes on the new level's side, at the old level's height, where the line has just left.
    const double x = plot.x(position_of(trend, step)), y = plot.y(scale(step.before));
    const bool fits = x < Plot::width - 64;
    steps += html(R"(<g class="{}">{}<text class="heading{}" x="{:.1f}" y="{:.1f}">{}</text></g>)",
                  class_of(step), plot.upright_line(position_of(trend, step)), fits ? "" : " end",
                  fits ? x + 6 : Plot::width, fits ? y + 4 : Plot::top + 8, trend.format(step));
  }
  return steps;
}

Html draw_failures(const Plot& plot, const Axis& rates, const Timeline& trend) {
  Html crosses;
  for (const std::size_t moment : trend.failures) {
    crosses +=
        html("M{:.0f} {:.0f}m-4-11 8 8m0-8-8 8", plot.x(static_cast<double>(moment)), plot.y(rates.low));
  }
  return crosses.empty() ? crosses
                         : html(R"(<path class="failure" d="{}"><title>failed</title></path>)", crosses);
}

}  // namespace

Html trend_chart(const History& history, const Timeline& trend, Style style) {
  if (trend.rates.empty()) return {};
  const Scale scale(trend);
  const Axis rates = scale.axis();
  const Plot plot(time_axis(history), rates, {.height = 220, .left = 64});
  std::string points;
  Html markers;
  for (std::size_t i = 0; i < trend.rates.size(); ++i) {
    const double x = plot.x(static_cast<double>(trend.moments[i])), y = plot.y(scale(trend.rates[i]));
    points += fmt::format("{:.1f},{:.1f} ", x, y);
    if (history.moments.size() > most_markers) continue;
    markers += html(R"(<circle cx="{:.1f}" cy="{:.1f}" r="2.5"><title>{}: {}</title></circle>)", x, y,
                    history.moments[trend.moments[i]].name, trend.format(trend.rates[i]));
  }
  return plot.draw(
      "The speed of " + trend.name + " over time",
      html(R"(<g {}><polyline class="trend" points="{}"/>{}</g>)", style.attribute(), points, markers) +
          draw_steps(plot, trend, scale) + draw_failures(plot, rates, trend));
}

// In whole numbers on a large grid, because a page holds hundreds of these.
Html sparkline(const History& history, const Timeline& trend, Style style) {
  constexpr double width = 999, height = 99;
  if (trend.rates.empty()) return {};
  const Scale scale(trend);
  const Axis time = time_axis(history), rates = scale.axis();
  const auto x = [&](double moment) { return std::lround(width * time.fraction(moment)); };
  std::string points;
  for (std::size_t i = 0; i < trend.rates.size(); ++i) {
    points += fmt::format("{},{} ", x(static_cast<double>(trend.moments[i])),
                          std::lround(height * (1 - rates.fraction(scale(trend.rates[i])))));
  }
  Html steps;
  for (const Step& step : trend.steps) {
    steps += html(R"(<g class="{}"><path class="guide" d="M{} 0V{}"/></g>)", class_of(step),
                  x(position_of(trend, step)), height);
  }
  return html(R"(<svg class="sparkline" viewBox="0 0 {} {}" preserveAspectRatio="none" role="img" )"
              R"(aria-label="Timeline"><g {}><polyline class="trend" points="{}"/></g>{}</svg>)",
              width, height, style.attribute(), points, steps);
}

}  // namespace rowbench::suite::page
