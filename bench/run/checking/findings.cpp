#include "bench/run/checking/findings.hpp"

#include <fmt/format.h>

#include <sstream>

#include "bench/util/text.hpp"

namespace rowbench::suite {

void CheckFindings::add(const Case& subject, const Outcome& outcome) {
  if (outcome.status != Outcome::Status::passed || outcome.detail.empty()) return;
  ++cases_;
  std::istringstream stream(outcome.detail);
  for (std::string finding; std::getline(stream, finding);) {
    const std::string heading =
        fmt::format("{} {} {}", subject.workload.primitive->name, subject.implementation->name, finding);
    workloads_[heading].push_back(subject.workload.name());
  }
}

std::string CheckFindings::text() const {
  std::string text;
  for (const auto& [heading, workloads] : workloads_) {
    text += fmt::format("FINDING {} ({}, first {})\n", heading, count_of(workloads.size(), "case"),
                        workloads.front());
  }
  return text;
}

std::string CheckFindings::remark() const {
  return cases_ == 0 ? "" : fmt::format("; findings in {}", count_of(cases_, "case"));
}

}  // namespace rowbench::suite
