#pragma once

#include <optional>
#include <span>

#include "conformance/check/checker.hpp"
#include "conformance/check/outcome.hpp"

namespace rowbench::suite {

/// One of several parts of a check, each run by a process of its own.
struct Shard {
  int index, count;
};

/// The one that GTEST_SHARD_INDEX and GTEST_TOTAL_SHARDS ask for, if any. Creates GTEST_SHARD_STATUS_FILE,
/// which tells a test runner that sharding is honoured. Throws InputError.
std::optional<Shard> accept_sharding();

/// Registers each case as a GoogleTest test, runs them in order, and hands each one's outcome to `sink`.
/// An implementation may use GoogleTest's assertions: they fail its case. Call it once in a process.
void check_with_google_test(std::span<const Case> cases, Checker& checker, const OutcomeSink& sink);

}  // namespace rowbench::suite
