#include "bench/gate/rounds.hpp"

#include <array>

#include "conformance/model/random.hpp"

namespace rowbench::suite::gate {
namespace {

/// A coin decides each odd round, and the next reverses it, so that a gain from going first cancels.
std::array<Build, 2> order_in(std::size_t round, const Random& coin) {
  const bool old_first = (coin.below((round + 1) / 2, 2) + round) % 2 == 0;
  return old_first ? std::array{Build::old_one, Build::new_one} : std::array{Build::new_one, Build::old_one};
}

std::vector<std::string> undecided_in(const Comparison& comparison) {
  std::vector<std::string> names;
  for (const Finding& finding : comparison.findings) {
    if (finding.is_undecided()) names.push_back(finding.name);
  }
  return names;
}

}  // namespace

Comparison run_rounds(const std::function<Run(const Launch&)>& launch, const Policy& policy,
                      std::uint64_t order_seed) {
  const Random coin(order_seed);
  Side base, candidate;
  std::vector<std::string> undecided;
  for (std::size_t round = 1;; ++round) {
    for (const Build build : order_in(round, coin)) {
      (build == Build::old_one ? base : candidate).push_back(launch({build, round, undecided}));
    }
    Comparison comparison = compare(base, candidate, policy);
    undecided = undecided_in(comparison);
    if (undecided.empty() || round == policy.most_pairs.value() || !candidate.back().complete)
      return comparison;
  }
}

}  // namespace rowbench::suite::gate
