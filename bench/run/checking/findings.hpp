#pragma once

#include <map>
#include <string>
#include <vector>

#include "conformance/check/outcome.hpp"
#include "conformance/model/catalog.hpp"

namespace rowbench::suite {

/// What implementations lack without having promised it, or were not checked for, counted for each primitive
/// and implementation.
class CheckFindings {
 public:
  /// Takes any outcome of `Checker::check`.
  void add(const Case& subject, const Outcome& outcome);

  /// A line for each.
  std::string text() const;
  /// For the end of the verdict's line.
  std::string remark() const;

 private:
  std::size_t cases_ = 0;
  std::map<std::string, std::vector<std::string>> workloads_;
  std::map<std::string, std::int64_t> left_out_;  ///< Of each problem's answers.
};

}  // namespace rowbench::suite
