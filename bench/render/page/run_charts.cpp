#include "bench/render/page/run_charts.hpp"

#include <algorithm>

#include "bench/render/page/parts.hpp"
#include "bench/render/page/variant_grid.hpp"
#include "bench/util/text.hpp"

namespace rowbench::suite::page {
namespace {

Datum datum_of(const Measurement& m, double value) {
  return {value,
          fmt::format("{}\n{}, {}{}{}{}", m.name, format_time(m.real_time), format_rate(m.bytes_per_second),
                      m.extrapolated ? ", extrapolated" : "", m.throttled ? ", throttled" : "",
                      m.noisy ? ", noisy" : ""),
          m.extrapolated, m.throttled, m.noisy};
}

/// How many times as fast as `other` the implementation is at the stop, if both ran there.
std::optional<double> lead_at(const Stop& stop, const std::string& impl, const std::string& other) {
  const Measurement *ours = stop.find(impl), *theirs = stop.find(other);
  if (ours == nullptr || theirs == nullptr || ours == theirs) return std::nullopt;
  return ours->bytes_per_second / theirs->bytes_per_second;
}

}  // namespace

Palette palette_of(const Report& report) {
  std::vector<std::string> names;
  names.reserve(report.roles.size());
  for (const auto& [name, role] : report.roles) names.push_back(name);
  return Palette(names);
}

Html RunCharts::cards() const {
  std::map<Stop::Modified, Sweep> others;
  for (const Stop& stop : sweeps_.others) others[stop.modified].push_back(stop);
  const Sweep& plain = others[Stop::Modified::no];
  const bool ragged =
      std::all_of(plain.begin(), plain.end(), [](const Stop& stop) { return stop.columns == 0; });
  Html apart;
  for (const Sweeps& variant : sweeps_.apart)
    apart += RunCharts(report_, variant, palette_).bar_card(variant.variant, variant.others);
  return row_length_card() + size_card() + bar_card(ragged ? "Ragged rows" : "By shape", plain) +
         bar_card("By layout", others[Stop::Modified::layout]) +
         bar_card("By input pattern", others[Stop::Modified::pattern]) +
         bar_card("With L2 warm", others[Stop::Modified::timing]) +
         bar_card("By placement", others[Stop::Modified::placement]) + apart + variant_grid(report_, sweeps_);
}

LineChart RunCharts::row_length_chart() const {
  LineChart chart{.x_title = "Row length (items)",
                  .y_title = "% of the ceiling",
                  .series = series_of(sweeps_.by_row_length, Quantity::percent),
                  .ceiling = 100};
  for (const Stop& stop : sweeps_.by_row_length) chart.positions.push_back(stop.columns);
  return chart;
}

std::string RunCharts::row_length_caption() const {
  const Sweep& sweep = sweeps_.by_row_length;
  const auto [least, most] =
      std::minmax_element(sweep.begin(), sweep.end(), [](auto& a, auto& b) { return a.items() < b.items(); });
  const std::string range =
      most->items() > 1.05 * least->items() ? format_compact(least->items()) + " to " : "";
  return fmt::format("{}, {}{} items", subject(), range, format_compact(most->items()));
}

Html RunCharts::row_length_card() const {
  const Sweep& sweep = sweeps_.by_row_length;
  if (sweep.empty()) return {};
  const bool mixed = gpu_ceiling(sweep) && report_.ceilings.cpu_copy;
  return figure(
      "By row length",
      row_length_caption() + (mixed ? ". The CPU's lines are also against the GPU's ceiling." : "."),
      with_legend(row_length_chart()) + absences(sweep));
}

Html RunCharts::size_card() const {
  const Sweep& sweep = sweeps_.by_size;
  if (sweep.empty()) return {};
  LineChart chart{.x_title = "Size (items)",
                  .y_title = "Throughput (GB/s)",
                  .series = series_of(sweep, Quantity::rate),
                  .logarithmic = true};
  if (const std::optional<double> ceiling = gpu_ceiling(sweep)) chart.ceiling = *ceiling / 1e9;
  for (const Stop& stop : sweep) chart.positions.push_back(stop.items());
  return figure("By size",
                fmt::format("{}, rows of {:.0f}.{}", subject(), sweep.front().columns, size_lessons()),
                with_legend(chart) + absences(sweep));
}

Html RunCharts::bar_card(std::string_view title, const Sweep& sweep) const {
  if (sweep.empty()) return {};
  BarChart chart{.title = "% of the ceiling", .series = series_of(sweep, Quantity::percent), .ceiling = 100};
  for (const Stop& stop : sweep) chart.groups.push_back(stop.shape);
  if (gpu_ceiling(sweep)) {  // The CPU's bars would have no length.
    std::erase_if(chart.series, [&](const Series& series) {
      return report_.role_of(series.name) == "host" || report_.role_of(series.name) == "reference";
    });
  }
  return figure(title, subject() + ".", chart.draw() + absences(sweep));
}

// A report gives a CPU case as a share of the CPU's copy. On one axis, every share must be of the same thing.
std::vector<Series> RunCharts::series_of(const Sweep& sweep, Quantity quantity) const {
  const std::optional<double> ceiling = gpu_ceiling(sweep);
  const auto value_of = [&](const Measurement& m) {
    if (quantity == Quantity::rate) return m.bytes_per_second / 1e9;
    return ceiling ? 100 * m.bytes_per_second / *ceiling : m.percent_of_ceiling;
  };
  std::vector<Series> all;
  for (const std::string& impl : implementations_in(sweep, report_)) {
    Series& series = all.emplace_back(Series{impl, palette_[impl]});
    for (const Stop& stop : sweep) {
      const Measurement* m = stop.find(impl);
      series.data.push_back(m != nullptr ? std::optional(datum_of(*m, value_of(*m))) : std::nullopt);
    }
  }
  return all;
}

/// In bytes per second, if any of the sweep ran on the GPU.
std::optional<double> RunCharts::gpu_ceiling(const Sweep& sweep) const {
  for (const Stop& stop : sweep) {
    for (const Measurement* m : stop.cases) {
      if (!m->ran_on_cpu()) return 100 * m->bytes_per_second / m->percent_of_ceiling;
    }
  }
  return std::nullopt;
}

/// Where the GPU overtakes the CPU for good, and what batching gains over the loop.
std::string RunCharts::size_lessons() const {
  const Sweep& sweep = sweeps_.by_size;
  if (!gpu_ceiling(sweep)) return "";
  const std::string impl = implementations_in(sweep, report_).front();
  const auto beats_cpu = [&](const Stop& stop) {
    const std::optional<double> host = lead_at(stop, impl, "host"), naive = lead_at(stop, impl, "reference");
    return (host || naive) && host.value_or(2) > 1 && naive.value_or(2) > 1;
  };
  std::string lessons;
  const auto first_win = std::find_if_not(sweep.rbegin(), sweep.rend(), beats_cpu).base();
  if (first_win != sweep.end()) {
    lessons += fmt::format(" {} beats the CPU from {} items.", impl, format_compact(first_win->items()));
  }
  if (const std::optional<double> gain = lead_at(sweep.back(), impl, "looped")) {
    lessons += fmt::format(" At {} it is {}{}× as fast as the loop.", format_compact(sweep.back().items()),
                           sweep.back().find("looped")->extrapolated ? "about " : "", format_figure(*gain));
  }
  return lessons;
}

/// The cases that would be on the sweep's chart, had they run and been right.
Html RunCharts::absences(const Sweep& sweep) const {
  const std::string family = fmt::format("{}/{}/{}/", sweeps_.primitive, sweeps_.variant, sweeps_.type);
  const auto badges = [&](const std::vector<Incident>& incidents, Tone tone, const char* word) {
    std::map<std::string, std::size_t> count_of_impl;
    for (const Incident& incident : incidents) {
      for (const Stop& stop : sweep) {
        const std::string workload = family + stop.shape + '/';
        if (incident.name.starts_with(workload)) ++count_of_impl[incident.name.substr(workload.size())];
      }
    }
    Html all;
    for (const auto& [impl, count] : count_of_impl)
      all += badge(tone, fmt::format("{}: {} {}", impl, count, word));
    return all;
  };
  const Html all =
      badges(report_.failed, Tone::bad, "failed") + badges(report_.skipped, Tone::neutral, "skipped");
  return all.empty() ? all : html(R"(<p class="note">Not drawn: {}</p>)", all);
}

}  // namespace rowbench::suite::page
