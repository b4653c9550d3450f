#include "bench/report/profile.hpp"

#include <fmt/format.h>

#include <cmath>

#include "bench/report/report.hpp"
#include "bench/util/statistics.hpp"

namespace rowbench::suite {
namespace {

using Point = Profile::Point;

/// Of the bytes that the larger moves beyond the smaller, and so without the launch.
std::optional<double> marginal_rate(const Point& smaller, const Point& larger) {
  if (larger.nanoseconds <= smaller.nanoseconds) return std::nullopt;
  return 1e9 * (larger.bytes - smaller.bytes) / (larger.nanoseconds - smaller.nanoseconds);
}

void fit(Profile::Curve& curve, double l2_bytes) {
  std::ranges::stable_sort(curve.points, {}, &Point::bytes);
  std::vector<Point> cold, in_l2;
  for (const Point& point : curve.points) {
    if (!point.warm) cold.push_back(point);
    if (point.warm && point.bytes <= l2_bytes / 2) in_l2.push_back(point);
  }
  if (in_l2.size() > 1) curve.l2_bytes_per_second = marginal_rate(in_l2.front(), in_l2.back());
  if (cold.size() > 3) curve.dram_bytes_per_second = marginal_rate(cold[cold.size() - 2], cold.back());
  if (!curve.dram_bytes_per_second) return;

  const double ns_per_byte = 1e9 / *curve.dram_bytes_per_second;
  const auto beyond = [&](std::size_t i, double slowness) {
    return cold[i].nanoseconds - slowness * ns_per_byte * cold[i].bytes;
  };
  curve.launch_ns = std::max(median(std::vector{beyond(0, 1), beyond(1, 1), beyond(2, 1)}), 0.0);
  for (std::size_t i = 1; i < cold.size(); ++i) {
    const double before = beyond(i - 1, 2), after = beyond(i, 2);
    if (before > 0 && after <= 0)
      curve.half_speed_bytes = std::lerp(cold[i - 1].bytes, cold[i].bytes, before / (before - after));
  }
}

}  // namespace

void Profile::complete(const std::vector<Measurement>& measurements) {
  for (const Measurement& m : measurements) {
    const std::string name = fmt::format("{}/{}/{}/{}", m.primitive, m.variant, m.type, m.impl);
    const auto found = std::ranges::find(curves, name, &Curve::name);
    (found != curves.end() ? *found : curves.emplace_back(Curve{name}))
        .points.push_back(
            {std::round(m.bytes_per_second * m.real_time / 1e9), m.real_time, m.shape.ends_with(":warm")});
  }
  for (Curve& curve : curves) fit(curve, static_cast<double>(l2_bytes));
}

}  // namespace rowbench::suite
