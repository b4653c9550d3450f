// The plan of `rowbench ab`: which build runs when, on which cases, and when to stop.
#pragma once

#include <filesystem>

#include "bench/analysis/gate/comparison.hpp"

namespace rowbench::suite::gate {

inline constexpr std::size_t default_rounds = 12;

enum class Build { old_one, new_one };

struct Launch {
  Build build;
  std::size_t round;               ///< From 1.
  std::vector<std::string> cases;  ///< Those still wanted; none in the first round, which runs all.
};

/// Runs the builds in pairs until no gated case is inconclusive, or `policy.most_pairs` times. The order
/// within the pairs follows from `order_seed`.
Comparison run_rounds(const std::function<Report(const Launch&)>& launch, const Policy& policy,
                      std::uint64_t order_seed);

/// Carries out launches as `PROGRAM run`, and keeps each one's report and log in `folder/old/ROUND` or
/// `folder/new/ROUND`.
struct Launcher {
  std::string old_program, new_program;
  std::vector<std::string> arguments;  ///< For `run`, all but `--filter` and `--out`.
  std::string filter;
  std::filesystem::path folder;
  std::string old_kernel, new_kernel;  ///< Optional: each program's `--kernel`.

  /// Finds what it can of a mistake before any GPU time is spent. Throws InputError.
  void require_ready() const;

  /// Throws InputError, with the end of the log, if the program leaves no report that can be judged. A new
  /// program that ends worse than its report says gets a failure of the whole run.
  Report operator()(const Launch& launch) const;
};

/// A regular expression that matches just these names; absent if it would be too long to use.
std::optional<std::string> filter_for(const std::vector<std::string>& names);

}  // namespace rowbench::suite::gate
