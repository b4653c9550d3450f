// Trials that are made where they are used, so that a gigabyte costs milliseconds. Like the reference, the
// oracle shares no code with the kernels; the tests hold it to the reference.
#pragma once

#include "conformance/device/device.hpp"
#include "conformance/verify/rows.hpp"
#include "conformance/verify/trial.hpp"

namespace rowbench::suite {

/// One trial in the making, with all its arrays in a device's memory. An entry of `Primitive::oracles` writes
/// the inputs, the expected outputs, and the bounds that exist.
class Oracle {
 public:
  /// What `solve` gives for `draw_problem`, on whole numbers or random values. The device must outlive it.
  static Trial make_trial(const Workload& workload, const std::vector<RowLayout>& rows, Pattern pattern,
                          std::uint64_t seed, Device& device);

  Device& device() const { return device_; }
  const Recipe& recipe() const { return recipe_; }
  const RowLayout& layout(std::size_t operand = 0) const { return trial_.problem.operands[operand].rows; }
  const oracle::DeviceRows& rows(std::size_t operand = 0) const { return rows_[operand]; }

  /// The arrays of all operands are numbered in order.
  oracle::View input(std::size_t index = 0) const { return inputs_[index]; }
  /// Each field of an array of pairs counts as an output.
  oracle::View expected(int output = 0) const { return field_of(trial_.expected, output); }
  /// It does not exist where results must be equal.
  oracle::View bounds(int output = 0) const { return field_of(trial_.error_bounds, output); }

 private:
  Oracle(const Workload& workload, const std::vector<RowLayout>& rows, Pattern pattern, std::uint64_t seed,
         Device& device);

  Operand add_operand(const RowLayout& layout);
  oracle::View field_of(const std::vector<Array>& arrays, int output) const;

  const Variant& variant_;
  Device& device_;
  Recipe recipe_;
  std::vector<Array> offsets_;
  std::vector<oracle::DeviceRows> rows_;
  std::vector<oracle::View> inputs_;
  Trial trial_;
};

}  // namespace rowbench::suite
