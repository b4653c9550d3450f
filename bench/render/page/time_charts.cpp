#include "bench/render/page/time_charts.hpp"

#include "bench/render/page/charts.hpp"

namespace rowbench::suite::page {
namespace {

struct Point {
  double seconds, value;
};

struct Trace {
  std::string name;
  std::vector<Point> points;
};

/// Of a total, over steps that are long enough to even out its jumps.
std::vector<Point> rates_of(const std::vector<Health::Traffic>& traffic) {
  constexpr double least_seconds = 0.2;
  std::vector<Point> rates;
  for (std::size_t from = 0, to = 1; to < traffic.size(); ++to) {
    const double seconds = traffic[to].seconds - traffic[from].seconds;
    if (seconds < least_seconds) continue;
    rates.push_back(
        {traffic[to].seconds, std::max(traffic[to].bytes - traffic[from].bytes, 0.0) / seconds / 1e9});
    from = to;
  }
  return rates;
}

class TimeCharts {
 public:
  TimeCharts(const Telemetry& telemetry, const std::vector<Health::Phase>& phases)
      : telemetry_(telemetry), phases_(phases) {
    for (const Telemetry::Reading& reading : telemetry.readings) end_ = std::max(end_, reading.seconds);
    for (const Health::Phase& phase : phases) end_ = std::max({end_, phase.start, phase.end});
  }

  Trace trace(const std::string& name, std::optional<double> Telemetry::Reading::*quantity) const {
    Trace found{name};
    for (const Telemetry::Reading& reading : telemetry_.readings) {
      if (reading.*quantity) found.points.push_back({reading.seconds, *(reading.*quantity)});
    }
    return found;
  }

  Html card(const std::string& title, const std::string& unit, std::vector<Trace> traces,
            const std::string& limit_name = "", std::optional<double> limit = {}) const {
    std::erase_if(traces, [](const Trace& each) { return each.points.size() < 2; });
    if (traces.empty()) return {};
    double highest = std::max(limit.value_or(0), 1.0);
    for (const Trace& each : traces)
      highest = std::max(highest, std::ranges::max(each.points, {}, &Point::value).value);
    const Plot plot(linear_axis("seconds", 0, end_), linear_axis(unit, 0, 1.06 * highest), {.height = 240});

    Html marks = bands(plot, 1.06 * highest);
    std::vector<Key> keys;
    for (const Trace& each : traces) {
      const Style style{.colour = keys.empty() ? 0 : 4};
      std::string path;
      for (const Point& point : each.points)
        path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L',
                            plot.x(std::min(point.seconds, end_)), plot.y(point.value));
      const auto line = [&](const std::string& course) {
        return html(R"(<g {}><path class="trend" d="{}"/></g>)", style.attribute(), course);
      };
      marks += line(path);
      keys.push_back({each.name, line("M2 6h21")});
    }
    if (limit) {
      marks += plot.level_line(*limit);
      keys.push_back(guide_key(limit_name));
    }
    if (!phases_.empty()) keys.push_back({"pulsed load", html(R"(<path class="band" d="M2 0h21v12H2z"/>)")});
    return figure(title, "", plot.draw(title + " over time", marks) + legend(keys));
  }

 private:
  Html bands(const Plot& plot, double top) const {
    Html all;
    for (const Health::Phase& phase : phases_) {
      if (phase.name != "pulsed") continue;
      all += html(R"(<path class="band" d="M{:.1f} {:.1f}V{:.1f}H{:.1f}V{:.1f}z"/>)", plot.x(phase.start),
                  plot.y(0), plot.y(top), plot.x(phase.end), plot.y(0));
    }
    return all;
  }

  const Telemetry& telemetry_;
  const std::vector<Health::Phase>& phases_;
  double end_ = 1;
};

}  // namespace

Html time_charts(const Telemetry& telemetry, const std::vector<Health::Phase>& phases,
                 const std::vector<Health::Traffic>& traffic) {
  using Reading = Telemetry::Reading;
  const TimeCharts charts(telemetry, phases);
  return grid(
      charts.card("Power", "W", {charts.trace("drawn", &Reading::watts)}, "limit",
                  telemetry.power_limit_watts) +
      charts.card(
          "Temperature", "°C",
          {charts.trace("GPU", &Reading::gpu_celsius), charts.trace("memory", &Reading::memory_celsius)},
          "GPU's limit", telemetry.gpu_celsius_limit) +
      charts.card("Clock", "MHz",
                  {charts.trace("SMs", &Reading::sm_mhz), charts.trace("memory", &Reading::memory_mhz)},
                  "SMs' peak", telemetry.max_sm_mhz) +
      charts.card("Bandwidth", "GB/s", {{"launches, checks and sweeps", rates_of(traffic)}}));
}

}  // namespace rowbench::suite::page
