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
  double roundoff() const;
  /// Only ever on the CPU, and for all the rows.
  bool allows_drift() const { return allows_drift_; }

  /// Numbers the rows and the items from the batch's end, or from its start again. It suits one operand with
  /// outputs of extent `items`.
  void mirror();

  /// For `fold_rows`: what the same fold left at the end of the chunk before.
  Array& next_carry();
  /// Says how many elements of the outputs of extent `entries` the chunk has. Returns the index of its first.
  std::int64_t use_entries(std::int64_t count);

  /// Moves on to the first operand's items from `first` up to `last`.
  void choose_chunk(std::int64_t first, std::int64_t last);
  /// Makes the chunk's inputs. An `earlier` problem on the same rows and seed may save drawing some.
  void draw(const Variant& variant, const Problem* earlier = nullptr);
  /// For an input that is the same in every pattern: takes the earlier problem's, if there is one.
  bool reuse(std::size_t index);
  /// A copy that has drawn another chunk, for answers that depend on items outside their own.
  Oracle drawn(std::int64_t first, std::int64_t last) const;
  /// Makes the chunk's answers, and the bounds that they need.
  void solve(const Variant& variant);
  /// Writes the bounds of a whole trial that was made elsewhere.
  void bound(const Variant& variant, const Trial& trial, bool allows_drift);
  const Trial& trial() const { return trial_; }

 private:
  void view_outputs();

  Device& device_;
  Recipe recipe_;
  const Variant* variant_ = nullptr;
  const Problem* earlier_ = nullptr;
  std::vector<RowLayout> layouts_;
  std::vector<oracle::DeviceRows> rows_;
  std::vector<Output> outputs_;
  std::vector<oracle::View> inputs_, expected_, bounds_;
  Trial trial_;
  bool bounded_ = false, allows_drift_ = false;
  std::deque<Array> carries_;
  std::size_t carries_taken_ = 0;
  std::int64_t first_entry_ = 0, last_entry_ = 0;
};

/// Draws the inputs and solves them, on all the rows.
Trial solve_whole(const Workload& workload, Oracle oracle);
/// What `solve` gives for `draw_problem`, made by the oracle on a device.
Trial solve_on(Device& device, const Workload& workload, const std::vector<RowLayout>& rows, Pattern pattern,
               std::uint64_t seed);

/// The rows' offsets as an Oracle on that device takes them.
std::vector<Array> put_offsets(Device& device, const std::vector<RowLayout>& rows);

}  // namespace rowbench::suite
