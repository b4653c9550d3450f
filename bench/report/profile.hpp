// How a GPU's time grows with the size of the work. docs/report.schema.json describes each field.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/util/json_fields.hpp"

namespace rowbench::suite {

struct Measurement;

struct Profile {
  struct Point {
    double bytes = 0, nanoseconds = 0;
    bool warm = false;
    ROWBENCH_FIELDS(bytes, nanoseconds, warm)
  };
  struct Curve {
    std::string name;
    std::vector<Point> points;
    std::optional<double> launch_ns, dram_bytes_per_second, l2_bytes_per_second, half_speed_bytes;
    ROWBENCH_FIELDS(name, points, launch_ns, dram_bytes_per_second, l2_bytes_per_second, half_speed_bytes)
  };

  std::int64_t l2_bytes = 0;
  std::vector<Curve> curves;

  /// Adds a curve for each implementation, variant and type that was measured, and fits them all.
  void complete(const std::vector<Measurement>& measurements);

  static constexpr NumberRange number_range = any_figure;
  ROWBENCH_FIELDS(l2_bytes, curves)
};

}  // namespace rowbench::suite
