#pragma once

#include "conformance/verify/trial.hpp"

namespace rowbench::suite {

/// The one way in which a check comes by inputs, answers and bounds: one draw of a workload's values, in the
/// memory of the device that runs the case. Whoever made it, and whether it fits there whole, does not show.
struct TestData {
  enum class Needs { inputs, answers };
  /// Sees a Trial whose arrays are chunks, of which any may be empty or missing. They last until it returns.
  using Visit = std::function<void(const Trial&)>;

  std::vector<RowLayout> rows;  ///< Of each operand.
  /// Visits every element of the inputs once, and if they are needed every used element of the outputs.
  std::function<void(Needs, const Visit&)> for_each_chunk;
  /// The same data with wider bounds, which cost too much to make before a result needs them.
  std::function<TestData()> looser;
  /// If these bounds allow for rounding drift: to be called for a result that has needed them.
  std::function<void()> on_drift;
  std::shared_ptr<const Signature> signature;  ///< Of a problem, whose arrays are not rows.

  /// In one chunk.
  static TestData of(Trial trial) {
    std::vector<RowLayout> rows = trial.problem.layouts();
    return {std::move(rows), [trial = std::move(trial)](Needs, const Visit& visit) { visit(trial); }};
  }
};

}  // namespace rowbench::suite
