#include "bench/render/export/health_metrics.hpp"

#include "bench/report/findings.hpp"

namespace rowbench::suite {
namespace {

template <class Number>
void sample_if_known(Exposition& out, const Exposition::Gauge& gauge, std::optional<Number> value,
                     const Exposition::Labels& labels = {}) {
  if (value) out.sample(gauge, *value, labels);
}

void describe_qualification(const Health& health, Exposition& out) {
  out.sample({"health_info", "The verdict of a qualification."}, 1, {{"verdict", health.verdict}});
  constexpr Exposition::Gauge covered{"health_covered_ratio",
                                      "Share of the memory, and of the SMs, that was tested."};
  out.sample(covered, health.memory_covered, {{"part", "memory"}});
  out.sample(covered, health.sms_covered, {{"part", "sms"}});
  out.sample({"health_launches_verified", "Launches whose results were right."}, health.launches_verified);
  sample_if_known(out, {"health_power_watts", "Mean power under the steady load."}, health.power_watts);
  if (health.gigabytes_per_joule)
    out.sample({"health_bytes_per_joule", "Memory traffic over energy, under the steady load."},
               1e9 * *health.gigabytes_per_joule);
  std::map<std::string, double> ratios;
  for (const Health::Figure& figure : health.figures) {
    const Health::Baseline::Expectation* expected = health.baseline.find(figure.name);
    if (expected != nullptr && expected->bytes_per_second >= 1)
      ratios[figure.name] = figure.bytes_per_second / expected->bytes_per_second;
  }
  for (const auto& [figure, ratio] : ratios)
    out.sample({"health_baseline_ratio", "A rate over its baseline."}, ratio,
               {{"figure", figure}, {"baseline", health.baseline.source}});
}

void describe_telemetry(const Telemetry& telemetry, Exposition& out) {
  constexpr Exposition::Gauge heat{"gpu_peak_temperature_celsius", "The highest reading of the run."},
      errors{"gpu_ecc_errors", "ECC errors during the run."};
  sample_if_known(out, {"gpu_power_limit_watts", "The limit in force."}, telemetry.power_limit_watts);
  sample_if_known(out, heat, telemetry.peak_gpu_celsius, {{"sensor", "gpu"}});
  sample_if_known(out, heat, telemetry.peak_memory_celsius, {{"sensor", "memory"}});
  sample_if_known(out, errors, telemetry.rise(&Telemetry::Counters::ecc_corrected), {{"kind", "corrected"}});
  sample_if_known(out, errors, telemetry.rise(&Telemetry::Counters::ecc_uncorrected),
                  {{"kind", "uncorrected"}});
}

}  // namespace

void describe_health(const Report& report, Exposition& out) {
  if (report.health) describe_qualification(*report.health, out);
  if (report.health || report.telemetry)
    describe_telemetry(report.health ? report.health->telemetry : *report.telemetry, out);
  std::map<Exposition::Labels, int> counts;
  for (const Health::Finding& finding : findings_of(report))
    ++counts[{{"level", finding.severity}, {"kind", finding.kind}}];
  for (const auto& [labels, count] : counts)
    out.sample({"gpu_findings", "What a qualification or the telemetry found."}, count, labels);
}

}  // namespace rowbench::suite
