#pragma once

#include <span>

#include "conformance/check/checker.hpp"
#include "conformance/check/outcome.hpp"

namespace rowbench::suite {

/// Registers each case as a GoogleTest test, runs them in order, and hands each one's outcome to `sink`.
/// An implementation may use GoogleTest's assertions: they fail its case. Call it once in a process.
void check_with_google_test(std::span<const Case> cases, Checker& checker, const OutcomeSink& sink);

}  // namespace rowbench::suite
