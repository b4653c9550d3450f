#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>

#include "bench/report/findings.hpp"
#include "bench/run/checking/modes.hpp"
#include "bench/run/timing/meter.hpp"
#include "conformance/faults/planter.hpp"

namespace rowbench::suite {
namespace {

using Status = Outcome::Status;
using Fate = PlantedFault::Fate;

/// The first case that fails, or for a fault that is to be marked the first that is timed; else a skip, if
/// the case that would have caught the fault may not have run; else a pass.
Outcome hunt(const PlantedFault& fault, const Catalog& catalog, Checker& checker) {
  // A fault's time is compared with nothing, so any ceilings that no memory reaches will do.
  const Ceilings ceilings{.copy = 1e14, .read = 1e14, .cpu_copy = 1e14};
  Outcome result;
  const Selection selection{
      .primitives = {fault.primitive}, .shapes = fault.shapes, .implementations = {fault.name}};
  for (const Case& subject : select_cases(catalog, selection, Purpose::checking)) {
    Outcome outcome = outcome_of([&] {
      if (fault.fate == Fate::fails_check) return checker.check(subject);
      return fmt::format("timed, with the marks: {}",
                         fmt::join(marks_of(measure(subject, checker, ceilings)), ", "));
    });
    if (outcome.status == Status::skipped) result = outcome;
    if (outcome.status == Status::skipped ||
        (outcome.status == Status::passed && fault.fate != Fate::is_marked))
      continue;
    outcome.detail = fmt::format("{}: {}", subject.workload.name(), outcome.detail);
    return outcome;
  }
  return result;
}

/// A worker that dies or hangs has caught nothing, and nor has a check that the fault was not meant for.
Outcome judge_hunt(const PlantedFault& fault, const Outcome& outcome) {
  if (outcome.status == Status::skipped) return outcome;
  const Status wanted = fault.fate == Fate::is_marked ? Status::passed : Status::failed;
  if (outcome.status == wanted && outcome.detail.find(fault.sign) != std::string::npos)
    return {Status::passed, outcome.detail};
  return {Status::failed, fmt::format("expected \"{}\", but {}", fault.sign,
                                      outcome.detail.empty() ? "it passed" : "got " + outcome.detail)};
}

}  // namespace

CheckResult check_planted_faults(const CheckRequest& request, bool fault_gpu) {
  Catalog catalog = Catalog::built_in();
  const std::vector<PlantedFault> faults = plant_faults(catalog);
  const CheckOptions options = Session({}, request.options, request.program).check_options();
  const Jobs jobs = [&](std::size_t first, const OutcomeSink& sink) {
    Checker checker(options);
    for (const PlantedFault& fault : std::span(faults).subspan(first)) {
      const bool is_held_back = fault.faults_the_gpu && !fault_gpu && options.gpu;
      sink(is_held_back ? Outcome{Status::skipped, "it faults the GPU, so it takes --fault-gpu"}
                        : hunt(fault, catalog, checker));
    }
  };

  std::vector<TestRecord> records;
  std::size_t caught = 0, skipped = 0;
  supervise(faults.size(), jobs, request.options.supervision, [&](const Outcome& hunted) {
    const PlantedFault& fault = faults[records.size()];
    const Outcome outcome = judge_hunt(fault, hunted);
    const bool is_caught = outcome.status == Status::passed, is_skipped = outcome.status == Status::skipped;
    caught += is_caught ? 1 : 0;
    skipped += is_skipped ? 1 : 0;
    std::cout << fmt::format("{:<8}{:<31}{}",
                             is_caught    ? "caught"
                             : is_skipped ? "skipped"
                                          : "MISSED",
                             fault.name, outcome.detail)
              << std::endl;
    records.push_back({"self_test/" + fault.name, outcome});
  });

  const std::size_t tried = faults.size() - skipped;
  std::cout << fmt::format("{} of {} planted faults caught{}\n", caught, tried,
                           skipped > 0 ? fmt::format("; {} more not tried", skipped) : "");
  return {caught == tried && !(request.options.fail_on_skip && skipped > 0) ? 0 : 1, records};
}

}  // namespace rowbench::suite
