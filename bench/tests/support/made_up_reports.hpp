// Reports of GPUs that do not exist, with round figures that tests can work out by hand.
#pragma once

#include <fmt/format.h>

#include <sstream>

#include "bench/report/report.hpp"

namespace rowbench::suite::test {

/// `name` is a whole case's. It moves 3 MB, against a ceiling of 3,000 GB/s.
inline Measurement made_up_case(const std::string& name, double nanoseconds) {
  Measurement m{.name = name,
                .real_time = nanoseconds,
                .samples_ns = {nanoseconds},
                .bytes_per_second = 3e15 / nanoseconds,
                .items_per_second = 1e15 / nanoseconds,
                .percent_of_ceiling = 1e5 / nanoseconds};
  std::istringstream parts(name);
  for (std::string* part : {&m.primitive, &m.variant, &m.type, &m.shape, &m.impl})
    std::getline(parts, *part, '/');
  m.processor = m.impl == "host" ? "cpu" : "gpu";
  return m;
}

/// Of a whole run on a GPU, with these cases and times.
inline Report made_up_report(const std::vector<std::pair<std::string, double>>& times) {
  Report report{
      .complete = true,
      .verdict = "pass",
      .seed = 1,
      .roles =
          {{"tuned", "tuned"}, {"mine", "user"}, {"thrust", "peer"}, {"host", "host"}, {"looped", "looped"}},
      .ceilings = {.copy = 3e12},
      .device = DeviceInfo{.name = "Model A", .uuid = "GPU-1", .driver = "580.1", .runtime = "13.0"},
      .build = {.commit = "c0ffee"}};
  for (const auto& [name, nanoseconds] : times) report.benchmarks.push_back(made_up_case(name, nanoseconds));
  return report;
}

inline constexpr double made_up_ceiling = 2000e9, made_up_cpu_copy = 50e9;

/// A scan of 1 GB.
inline void add_case(Report& report, const std::string& shape, const std::string& impl,
                     double gigabytes_per_second) {
  const double rate = gigabytes_per_second * 1e9;
  Measurement& m = report.benchmarks.emplace_back(
      made_up_case("scan/inclusive_sum/f32/" + shape + "/" + impl, 1e18 / rate));
  m.bytes_per_second = rate;
  m.percent_of_ceiling = 100 * rate / (impl == "host" ? made_up_cpu_copy : made_up_ceiling);
}

/// A passed run of 24 cases on the GPU "GPU-<host>", on a day of January. The GPU runs at `speed`.
inline Report made_up_run(const std::string& host = "node1", int day = 1, double speed = 1) {
  Report report{.context = {.date = fmt::format("2026-01-{:02}T03:00:00+00:00", day), .host_name = host},
                .complete = true,
                .verdict = "pass",
                .suite = "standard",
                .roles = {{"tuned", "tuned"}, {"thrust", "peer"}, {"looped", "looped"}, {"host", "host"}},
                .ceilings = {speed * made_up_ceiling, speed * made_up_ceiling, 2500e9, made_up_cpu_copy},
                .device = DeviceInfo{.name = "Model A", .uuid = "GPU-" + host, .driver = "570"},
                .build = {.version = "0.1.0", .commit = "abc"}};
  for (const auto& [shape, tuned] : {std::pair{"1000000x10", 1800.0},
                                     {"10000x1000", 1900},
                                     {"10x1000000", 1700},
                                     {"1x1000", 2},
                                     {"100x1000", 200},
                                     {"power_law@10000000", 1600}}) {
    add_case(report, shape, "tuned", speed * tuned);
    add_case(report, shape, "thrust", speed * tuned / 2);
    add_case(report, shape, "looped", speed * 2);
    add_case(report, shape, "host", 40);
  }
  return report;
}

/// The file of another Google Benchmark program, with one benchmark, on a day of January.
inline std::string made_up_plain_file(const std::string& program, int day, double nanoseconds) {
  return fmt::format(R"({{"context": {{"date": "2026-01-{0:02}T03:00:00+00:00", "host_name": "box", )"
                     R"("executable": "./{1}", "commit": "c{0}"}}, )"
                     R"("benchmarks": [{{"name": "insert/8", "real_time": {2}, "time_unit": "ns"}}]}})",
                     day, program, nanoseconds);
}

}  // namespace rowbench::suite::test
