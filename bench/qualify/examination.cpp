#include "bench/qualify/examination.hpp"

#include <unistd.h>

#include "bench/qualify/load/known_answers.hpp"
#include "bench/qualify/telemetry/monitor.hpp"
#include "bench/report/telemetry.hpp"
#include "bench/run/timing/meter.hpp"

namespace rowbench::suite {
namespace {

using load::Evidence;

Health::Finding finding_of(const load::Fault& fault) {
  constexpr std::array kinds{"address", "sm", "upset", "recurring", "unit", "transfer"},
      headings{"bad address: ",     "bad SM: ",   "passing upset: ",
               "recurring fault: ", "bad unit: ", "bad transfer: "};
  const auto kind = static_cast<std::size_t>(fault.kind);
  Health::Finding finding{"faulty", kinds.at(kind), headings.at(kind) + fault.detail, fault.offset,
                          fault.bits};
  if (!fault.sms.empty()) finding.sms = fault.sms;
  finding.unit = fault.unit;
  return finding;
}

Report with_evidence(Report report, const Evidence& evidence, Clock::time_point origin) {
  Health& health = *report.health;
  health.memory_covered =
      static_cast<double>(evidence.bytes_covered) / static_cast<double>(report.device->memory_bytes);
  health.sms_covered = static_cast<double>(evidence.sms_covered) / health.sms;
  health.launches_verified = evidence.launches_verified;
  health.units.emplace();
  for (std::size_t i = 0; i < load::unit_names.size(); ++i)
    health.units->push_back({std::string(load::unit_names.at(i)), evidence.units_verified.at(i)});
  for (const load::Fault& fault : evidence.faults) health.findings.push_back(finding_of(fault));
  for (const Evidence::Phase& phase : evidence.phases)
    health.phases.push_back(
        {phase.name, seconds_between(origin, phase.start), seconds_between(origin, phase.end)});
  for (const Evidence::Speed& speed : evidence.speeds) {
    if (speed.launch_ns.empty()) continue;
    const Measurement& m = report.benchmarks.emplace_back(
        measurement_of(speed.subject, speed.launch_ns, speed.bytes, speed.items,
                       gpu_ceiling_of(speed.subject.workload, report.ceilings)));
    report.roles[m.impl] = role_names.at(static_cast<std::size_t>(speed.subject.implementation->role));
    if (speed.subject.implementation->file.empty())
      health.figures.push_back({m.primitive, m.bytes_per_second});
  }
  return report;
}

}  // namespace

Report Examination::run(int gpu, Report report, const std::function<void(const Report&)>& tell) const {
  const Platform::Gpu opened = platform.open(gpu, fault);
  const auto deadline =
      Clock::now() + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
  report.device = opened.info;
  Health& health = report.health.emplace(Health{.sms = opened.sms});
  tell(report);

  {
    const std::unique_ptr<Device> side_device = opened.rig->open_side_device();
    report.ceilings = platform.measure_ceilings(*side_device);
    const bool has_turn = lockf(turn_file, F_LOCK, 0) == 0;
    const auto [to_gpu, to_host] = platform.measure_transfers(*side_device);
    if (has_turn && lockf(turn_file, F_ULOCK, 0) != 0) close(turn_file);
    health.figures = {{"copy", report.ceilings.copy.value()},
                      {"read", report.ceilings.read.value()},
                      {"to_gpu", to_gpu},
                      {"to_host", to_host}};
    const load::KnownAnswers known = load::check_known_answers(catalog, *side_device);
    health.known_answers_met = known.met;
    for (const std::string& miss : known.misses) health.findings.push_back({"faulty", "known_answer", miss});
  }

  Clock::time_point told;
  std::size_t faults_told = 0;
  const Evidence evidence =
      load::run_load(*opened.rig, catalog, {deadline, seed, mix}, [&](const Evidence& so_far) {
        extend_series(health.traffic, {seconds_between(origin), static_cast<double>(so_far.bytes_moved)});
        if (Clock::now() - told < std::chrono::seconds(1) && so_far.faults.size() == faults_told) return;
        tell(with_evidence(report, so_far, origin));
        told = Clock::now();
        faults_told = so_far.faults.size();
      });
  return with_evidence(report, evidence, origin);
}

}  // namespace rowbench::suite
