// Where inputs, answers and bounds are made, on either processor. Like the reference, the oracle shares no
// code with the kernels; nor does it share the reference's arithmetic, to which the tests hold it.
#pragma once

#include "conformance/device/device.hpp"
#include "conformance/verify/rows.hpp"
#include "conformance/verify/trial.hpp"

namespace rowbench::suite {

/// One chunk of a trial in the making, with all its arrays in a device's memory.
class Oracle {
 public:
  /// What `solve` gives for `draw_problem`, by the variant's entry of `Primitive::oracles`.
  static Trial make_trial(const Workload& workload, const std::vector<RowLayout>& rows, Pattern pattern,
                          std::uint64_t seed, Device& device);

  /// With no arrays as yet, and all the rows as its chunk. `offsets` has those of each operand, as `i64`.
  Oracle(Device& device, Recipe recipe, std::vector<RowLayout> layouts,
         const std::vector<Array>& offsets = {});

  Device& device() const { return device_; }
  const Recipe& recipe() const { return recipe_; }
  const RowLayout& layout(std::size_t operand = 0) const { return layouts_[operand]; }
  const oracle::DeviceRows& rows(std::size_t operand = 0) const { return rows_[operand]; }

  /// The arrays of all operands are numbered in order.
  oracle::View input(std::size_t index = 0) const { return inputs_[index]; }
  /// Each field of an array of pairs counts as an output.
  oracle::View expected(int output = 0) const { return expected_[output]; }
  /// It does not exist where results must be equal.
  oracle::View bounds(int output = 0) const { return bounds_[output]; }
  bool is_bounded() const { return bounded_; }
  double roundoff() const;

  /// Numbers the rows and the items from the batch's end, or from its start again. It suits one operand with
  /// outputs of extent `items`.
  void mirror();

  /// For `fold_rows`: what the same fold left at the end of the chunk before.
  Array& next_carry();
  /// Says how many elements of the outputs of extent `entries` the chunk has. Returns the index of its first.
  std::int64_t use_entries(std::int64_t count);

  /// Moves on to the first operand's items from `first` up to `last`.
  void choose_chunk(std::int64_t first, std::int64_t last);
  /// Allocates the chunk's inputs, or its outputs and the bounds that they need.
  void allocate_inputs(const std::vector<std::optional<Type>>& types);
  void allocate_outputs(const Variant& variant);
  /// Works on whole rows of a call's own buffers, taking its outputs for the bounds.
  void adopt(const Variant& variant, const Arguments& arguments, reference::Rows part);
  const Trial& trial() const { return trial_; }

 private:
  void view_outputs();

  Device& device_;
  Recipe recipe_;
  std::vector<RowLayout> layouts_;
  std::vector<oracle::DeviceRows> rows_;
  std::vector<Output> outputs_;
  std::vector<oracle::View> inputs_, expected_, bounds_;
  Trial trial_;
  bool bounded_ = false;
  std::deque<Array> carries_;
  std::size_t carries_taken_ = 0;
  std::int64_t first_entry_ = 0, last_entry_ = 0;
};

/// An entry of `Primitive::oracles` that knows every pattern, and can work a chunk at a time.
struct OracleSteps {
  using Step = void (*)(Oracle&);
  /// `answer` is null without an oracle, and `bound` where results must be equal.
  Step draw, answer, bound;

  void solve(Oracle& oracle) const;
  void operator()(Oracle& oracle) const {
    draw(oracle);
    solve(oracle);
  }
};

/// Null if the variant has no oracle, or one of another kind.
const OracleSteps* steps_of(const Workload& workload);

/// Runs the variant's entry of `Primitive::oracles` on all the rows.
Trial solve_whole(const Workload& workload, Oracle oracle);

/// The rows' offsets as an Oracle on that device takes them.
std::vector<Array> put_offsets(Device& device, const std::vector<RowLayout>& rows);

/// These give a variant its `fill` and its `error_bound`, which run the same steps on the CPU.
Fill fill_by(std::function<void(Oracle&)> draw, std::vector<std::optional<Type>> inputs);
RowFunction error_bound_by(OracleSteps::Step bound, const Variant& variant, Type type);

}  // namespace rowbench::suite
