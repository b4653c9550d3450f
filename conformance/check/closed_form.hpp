#pragma once

#include "conformance/device/device.hpp"
#include "conformance/model/catalog.hpp"

namespace rowbench::suite {

/// Checks a case of an outside primitive by its ClosedForm. Throws as the
/// Checker does.
void check_closed_form(const Case& subject, Device& gpu);

}  // namespace rowbench::suite
