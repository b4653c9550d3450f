#include "bench/report/marks.hpp"

#include "bench/report/text.hpp"

namespace rowbench::suite {

std::vector<std::string> marks_of(const Measurement& m) {
  std::vector<std::string> marks;
  if (m.throttled) marks.emplace_back("throttled");
  if (m.clock_cause)
    marks.push_back(*m.clock_cause + (m.sm_mhz ? " at " + format_figure(*m.sm_mhz) + " MHz" : ""));
  if (m.noisy) marks.emplace_back("noisy");
  if (m.has_outlier.value_or(false) && !m.samples_ns.empty()) {
    const auto [fastest, slowest] = std::minmax_element(m.samples_ns.begin(), m.samples_ns.end());
    marks.push_back("one sample " +
                    format_time(*slowest * *fastest > m.real_time * m.real_time ? *slowest : *fastest));
  }
  if (m.prepared_each_sample.value_or(false)) marks.emplace_back("prepared for each sample");
  if (m.launch_ns) marks.push_back("launch alone " + format_time(*m.launch_ns));
  if (m.pins_l2.value_or(false)) marks.emplace_back("pins L2");
  if (m.output_in_l2.value_or(false)) marks.emplace_back("output in L2");
  return marks;
}

std::size_t count_unproven(const Report& report) {
  return std::count_if(report.benchmarks.begin(), report.benchmarks.end(), [&](const Measurement& m) {
    const auto role = report.roles.find(m.impl);
    return role != report.roles.end() && role->second == "reference" && m.shape != "example";
  });
}

}  // namespace rowbench::suite
