#include "bench/run/checking/findings.hpp"

#include <fmt/format.h>

#include <sstream>

#include "bench/util/text.hpp"
#include "conformance/check/checker.hpp"

namespace rowbench::suite {

void CheckFindings::add(const Case& subject, const Outcome& outcome) {
  if (outcome.status != Outcome::Status::passed || outcome.detail.empty()) return;
  bool has_finding = false;
  std::istringstream stream(outcome.detail);
  for (std::string finding; std::getline(stream, finding);) {
    if (finding.starts_with(left_out_finding)) {
      left_out_[subject.workload.primitive->name] += std::stoll(finding.substr(left_out_finding.size()));
      continue;
    }
    has_finding = true;
    const std::string heading =
        fmt::format("{} {} {}", subject.workload.primitive->name, subject.implementation->name, finding);
    workloads_[heading].push_back(subject.workload.name());
  }
  cases_ += has_finding ? 1 : 0;
}

std::string CheckFindings::text() const {
  std::string text;
  for (const auto& [heading, workloads] : workloads_) {
    text += fmt::format("FINDING {} ({}, first {})\n", heading, count_of(workloads.size(), "case"),
                        workloads.front());
  }
  for (const auto& [problem, count] : left_out_)
    text += fmt::format("LEFT OUT {} of {}, on values where its reference breaks down\n",
                        count_of(count, "result"), problem);
  return text;
}

std::string CheckFindings::remark() const {
  return cases_ == 0 ? "" : fmt::format("; findings in {}", count_of(cases_, "case"));
}

}  // namespace rowbench::suite
