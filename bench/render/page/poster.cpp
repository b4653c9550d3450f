#include "bench/render/page/assets.hpp"
#include "bench/render/page/pages.hpp"
#include "bench/render/page/run_charts.hpp"
#include "bench/report/origin.hpp"
#include "bench/util/text.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite::page {
namespace {

constexpr double margin = 20, line_height = 20;
constexpr double chart_height = Plot::Canvas{}.height;

struct Panel {
  Html drawing;
  double height;
};

/// Without a browser's layout, the widths of names are estimated, on the high side.
Panel legend_of(const LineChart& chart) {
  constexpr double indent = Plot::Canvas{}.left;
  Panel legend{{}, line_height};
  double x = indent;
  for (const Key& key : chart.keys()) {
    const double width = 40 + 7 * static_cast<double>(key.name.size());
    if (x + width > Plot::width) x = indent, legend.height += line_height;
    legend.drawing += html(R"svg(<g transform="translate({} {})">{}<text x="28" y="10">{}</text></g>)svg", x,
                           legend.height - 12, key.sample, key.name);
    x += width;
  }
  return legend;
}

Panel panel_of(const RunCharts& charts, const std::string& primitive) {
  const LineChart chart = charts.row_length_chart();
  const Panel legend = legend_of(chart);
  return {
      html(R"(<text y="12"><tspan class="heading">{}</tspan><tspan dx="8">{}</tspan></text>)", primitive,
           charts.row_length_caption()) +
          html(R"(<svg y="{}" width="{}" height="{}">{}</svg>)", line_height, Plot::width, chart_height,
               chart.draw()) +
          html(R"svg(<g transform="translate(0 {})">{}</g>)svg", line_height + chart_height, legend.drawing),
      line_height + chart_height + legend.height};
}

std::string ceilings_line(const Report& report) {
  const Ceilings& ceilings = report.ceilings;
  const std::optional<double> copy = ceilings.copy ? ceilings.copy : ceilings.cpu_copy;
  return fmt::format("Measured ceilings: copy {}{}", format_rate(copy.value_or(0)),
                     ceilings.read ? ", read " + format_rate(*ceilings.read) : "");
}

}  // namespace

std::string row_length_poster(const Report& report) {
  const Palette palette = palette_of(report);
  std::vector<Panel> panels;
  for (const Sweeps& sweeps : find_sweeps(report.benchmarks)) {
    if (!sweeps.by_row_length.empty())
      panels.push_back(panel_of({report, sweeps, palette}, sweeps.primitive));
  }
  if (panels.empty()) {
    throw InputError("the chart needs two row lengths or more at about one size; --suite headline has them");
  }

  const std::size_t columns = std::min<std::size_t>(panels.size(), 2);
  const std::string title = model_of(report);
  Html drawing = html(R"(<text class="banner" x="{0}" y="34">{1}</text><text x="{0}" y="54">{2}</text>)",
                      margin, title, ceilings_line(report));
  double top = 0, bottom = 56;
  for (std::size_t i = 0; i < panels.size(); ++i) {
    if (i % columns == 0) top = bottom + margin;
    drawing +=
        html("\n<g transform=\"translate({} {})\">{}</g>",
             margin + static_cast<double>(i % columns) * (Plot::width + margin), top, panels[i].drawing);
    bottom = std::max(bottom, top + panels[i].height);
  }
  return html(R"(<svg xmlns="http://www.w3.org/2000/svg" class="poster" width="{0}" height="{1}" )"
              R"(viewBox="0 0 {0} {1}"><title>{2}</title><style>{3}</style>)"
              R"(<rect class="paper" width="{0}" height="{1}" rx="10"/>{4}</svg>)"
              "\n",
              margin + static_cast<double>(columns) * (Plot::width + margin), bottom + margin,
              "Share of the memory ceiling by row length: " + title, assets::chart_css, drawing)
      .markup();
}

}  // namespace rowbench::suite::page
