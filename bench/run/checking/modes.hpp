// The three things that `rowbench check` does. Each prints its results.
#pragma once

#include "bench/cases/selection.hpp"
#include "bench/render/junit.hpp"
#include "bench/run/session.hpp"

namespace rowbench::suite {

struct CheckRequest {
  const Catalog& catalog;
  Selection selection;
  SessionOptions options;
  std::string program;
};

struct CheckResult {
  int exit_code;
  std::vector<TestRecord> records;
};

/// Every selected case, or those of the shard that GoogleTest's variables ask for.
CheckResult check_suite(const CheckRequest& request);

/// Every planted fault, each until the suite catches it. Those that fault the GPU are tried only if asked
/// for.
CheckResult check_planted_faults(const CheckRequest& request, bool fault_gpu = false);

/// Random cases of the selected implementations, until one fails or the time is up.
CheckResult soak(const CheckRequest& request, double seconds);

}  // namespace rowbench::suite
