#include <fmt/format.h>

#include <iostream>

#include "bench/checking/modes.hpp"
#include "conformance/check/planted/planter.hpp"

namespace rowbench::suite {
namespace {

using Status = Outcome::Status;

/// The first failure; else a skip, if the case that would have caught the fault may not have run; else a
/// pass.
Outcome hunt(const std::vector<Case>& cases, Checker& checker) {
  Outcome result;
  for (const Case& subject : cases) {
    Outcome outcome = outcome_of([&] { return checker.check(subject); });
    if (outcome.status == Status::skipped) result = outcome;
    if (outcome.status != Status::failed) continue;
    outcome.detail = fmt::format("{}: {}", subject.workload.name(), outcome.detail);
    return outcome;
  }
  return result;
}

}  // namespace

CheckResult check_planted_faults(const CheckRequest& request) {
  Catalog catalog = Catalog::built_in();
  const std::vector<PlantedFault> faults = plant_faults(catalog);
  const CheckOptions options = Session({}, request.options, request.program).check_options();
  const Jobs jobs = [&](std::size_t first, const OutcomeSink& sink) {
    Checker checker(options);
    for (const PlantedFault& fault : std::span(faults).subspan(first)) {
      sink(hunt(select_cases(catalog, fault.selection, Purpose::checking), checker));
    }
  };

  std::vector<TestRecord> records;
  std::size_t caught = 0, skipped = 0;
  supervise(faults.size(), jobs, request.options.supervision, [&](Outcome outcome) {
    const std::string& name = faults[records.size()].name;
    std::string_view word = "skipped";
    if (outcome.status == Status::failed) {
      word = "caught";
      outcome.status = Status::passed;
      ++caught;
    } else if (outcome.status == Status::passed) {
      word = "SURVIVED";
      outcome = {Status::failed, "no check caught it"};
    } else {
      ++skipped;
    }
    std::cout << fmt::format("{:<9}{:<29}{}", word, name, outcome.detail) << std::endl;
    records.push_back({"self_test/" + name, outcome});
  });

  const std::size_t tried = faults.size() - skipped;
  if (skipped > 0) std::cout << fmt::format("{} could not be tried here\n", skipped);
  std::cout << fmt::format("{} of {} planted faults caught\n", caught, tried);
  return {caught == tried ? 0 : 1, records};
}

}  // namespace rowbench::suite
