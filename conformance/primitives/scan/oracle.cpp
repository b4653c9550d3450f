#include "conformance/verify/folds.hpp"
#include "conformance/verify/inputs.hpp"

namespace rowbench::suite {
namespace {

using namespace oracle;
using Keeps = Target::Keeps;

template <Keeps Kind>
void prefix_sums(Oracle& oracle) {
  draw_summands(oracle);
  expect_sums(oracle, {oracle.input()}, Kind);
}

template <Trend Direction>
void running_extremes(Oracle& oracle) {
  draw_extremes(oracle, Direction);
  find_extremes(oracle, Direction, {oracle.expected()});
}

}  // namespace

Oracles scan_oracles() {
  return {{"inclusive_sum", prefix_sums<Keeps::inclusive>},
          {"exclusive_sum", prefix_sums<Keeps::exclusive>},
          {"inclusive_max", running_extremes<Trend::rising>},
          {"inclusive_min", running_extremes<Trend::falling>},
          {"inclusive_ranges", [](Oracle& oracle) { expect_ranges(oracle, Keeps::inclusive); }}};
}

}  // namespace rowbench::suite
