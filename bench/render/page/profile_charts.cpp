#include "bench/render/page/profile_charts.hpp"

#include "bench/render/page/charts.hpp"
#include "bench/render/page/parts.hpp"
#include "bench/render/page/table.hpp"
#include "bench/render/run_text.hpp"
#include "bench/util/text.hpp"

namespace rowbench::suite::page {
namespace {

Html chart_of(const Profile::Curve& curve) {
  LineChart chart{.x_title = "Bytes moved",
                  .y_title = "Throughput (GB/s)",
                  .series = {{"cold", {0, 0}}, {"warm", {1, 1}}},
                  .logarithmic = true};
  for (const auto& [bytes, nanoseconds, warm] : curve.points) {
    if (bytes < 1 || nanoseconds < 1) continue;
    if (chart.positions.empty() || chart.positions.back() < bytes) chart.positions.push_back(bytes);
    for (Series& series : chart.series) series.data.resize(chart.positions.size());
    chart.series[warm ? 1 : 0].data.back() = Datum{bytes / nanoseconds, format_time(nanoseconds)};
  }
  return chart.positions.size() > 1 ? figure(curve.name, "", with_legend(chart)) : Html{};
}

}  // namespace

Html profile_charts(const Profile& profile) {
  const std::vector<std::vector<std::string>> rows = profile_cells(profile);
  Table table(rows.front(), "lrrrr");
  Html charts;
  for (std::size_t i = 0; i < profile.curves.size(); ++i) {
    std::vector<Cell> row;
    for (const std::string& cell : rows[i + 1]) row.push_back({text(cell)});
    table.add(row);
    charts += chart_of(profile.curves[i]);
  }
  return figure("Fitted",
                "The rates leave the launch out. L2's is of warm launches that fill up to half of it.",
                table.listing()) +
         grid(charts);
}

}  // namespace rowbench::suite::page
