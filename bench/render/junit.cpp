#include "bench/render/junit.hpp"

#include <fmt/format.h>

#include "bench/util/text.hpp"

namespace rowbench::suite {

std::string junit_xml(const std::vector<TestRecord>& records) {
  std::string cases;
  int failures = 0, skips = 0;
  double seconds = 0;
  for (const TestRecord& record : records) {
    const std::string name = escape_markup(record.name), detail = escape_markup(record.outcome.detail);
    cases += fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.3f}">)",
                         name.substr(0, name.find('/')), name, record.seconds);
    if (record.outcome.status == Outcome::Status::failed) {
      cases += fmt::format(R"(<failure message="{}">{}</failure>)", first_line(detail), detail);
      ++failures;
    } else if (record.outcome.status == Outcome::Status::skipped) {
      cases += fmt::format(R"(<skipped message="{}"/>)", detail);
      ++skips;
    }
    cases += "</testcase>\n";
    seconds += record.seconds;
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="rowbench" tests="{0}" failures="{1}" errors="0" time="{3:.3f}">
  <testsuite name="rowbench check" tests="{0}" failures="{1}" errors="0" skipped="{2}" time="{3:.3f}">
{4}  </testsuite>
</testsuites>
)",
                     records.size(), failures, skips, seconds, cases);
}

}  // namespace rowbench::suite
