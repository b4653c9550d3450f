#pragma once

#include "conformance/select/suites.hpp"

namespace rowbench::suite {

/// Shapes that take each variant through every way in which the library schedules its tiles on a GPU of so
/// many SMs, in code for that architecture. They follow from the library's tuning, which changes their size
/// and not what they are checked against.
std::vector<SuiteEntry> schedule_entries(const Primitive& primitive, int sms, int architecture);

}  // namespace rowbench::suite
