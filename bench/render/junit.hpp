#pragma once

#include <string>
#include <vector>

#include "conformance/check/outcome.hpp"

namespace rowbench::suite {

struct TestRecord {
  std::string name;  ///< The part before the first slash becomes the class name.
  Outcome outcome;
  double seconds = 0;
};

/// JUnit XML, as Jenkins, GitLab and GitHub's test reporters read it.
std::string junit_xml(const std::vector<TestRecord>& records);

}  // namespace rowbench::suite
