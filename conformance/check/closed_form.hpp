#pragma once

#include "conformance/device/device.hpp"
#include "conformance/model/catalog.hpp"

namespace rowbench::suite {

/// Checks a case by its primitive's ClosedForm, with no copy of the data in host memory. Throws as the
/// Checker does.
void check_closed_form(const Case& subject, Device& gpu);

}  // namespace rowbench::suite
