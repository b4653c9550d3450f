#pragma once

#include <deque>
#include <optional>

#include "conformance/check/arithmetic_guard.hpp"
#include "conformance/check/arrangement.hpp"
#include "conformance/check/watch.hpp"
#include "conformance/verify/test_data.hpp"

namespace rowbench::suite {

/// NaN in every float type, and -1 in every integer type. Other launches have the default poison, so no
/// value that a result may rightly have can hide an element that was never written.
inline constexpr std::byte all_ones{0xff};

/// How a call's buffers lie in memory.
struct Placement {
  std::optional<Random> shifts;  ///< Draws how many elements past an aligned address each buffer starts.
  bool in_place = false;         ///< The outputs are the inputs.
  bool wide_offsets = false;     ///< Offsets are 64-bit even where 32 bits would do.
  std::byte poison{0xa5};        ///< What outputs, scratch and guard bands hold at first.
  int input_shift = 0, output_shift = 0;  ///< In elements, where no `shifts` are drawn.
  Fence fence = Fence::none;
  bool pooled_scratch = false;  ///< As in Arguments.
};

/// A trial's inputs in guarded buffers on a device, with an implementation prepared to run on them.
class StagedCall {
 public:
  /// If it `prepares_afresh`, the first launch after each `load` prepares again.
  StagedCall(const Case& subject, TestData data, Device& device, Placement placement = {},
             bool prepares_afresh = false);
  StagedCall(const StagedCall&) = delete;
  StagedCall& operator=(const StagedCall&) = delete;

  const Arguments& arguments() const { return arguments_; }
  Device& device() const { return device_; }

  bool has_preparation() const { return !call_.is_direct; }
  bool prepares_afresh() const { return prepares_afresh_; }
  bool is_in_place() const { return placement_.in_place; }
  std::size_t scratch_count() const { return scratch_.size(); }
  bool has_finish() const { return static_cast<bool>(call_.finish); }

  /// Enqueues the work.
  void launch();
  /// Enqueues what brings the results into the outputs.
  void finish_unawaited();
  /// As that, and waits for every stream.
  void finish();
  /// Launches and finishes.
  void run();
  /// Poisons the outputs again and brings back the inputs that they replaced. The scratch stays as it was
  /// left.
  void rewind() const;
  /// As that, with the values of another trial on the same rows.
  void load(TestData data, std::byte poison = Placement{}.poison);
  /// Its two halves. Until the second, which does nothing without the first, the inputs have their old
  /// values.
  void await(TestData data, std::byte poison = Placement{}.poison);
  void deliver();
  /// Holds the stream back while a call is made, until the device is released.
  void hold() const;
  /// Of buffers against fences: a write to any but the outputs and the scratch faults from now on.
  void protect_inputs() const;
  Watch watch() const;
  /// Runs `checks`. If they fail while the outputs are still changing, it waits for that to end, and throws
  /// StrayWork.
  void settling(const std::function<void()>& checks) const;

  /// Whether the finished call has set an output of extent `padding_flag`.
  bool saw_padding() const;
  /// Copies of the finished outputs in host memory: whole, or as `digest_of` gives them.
  std::vector<Array> outputs() const;
  std::vector<Array> digests() const;
  /// As `outputs`, with the rows adjacent whatever their layout.
  std::vector<Array> results() const;
  /// Throws WrongResult unless the guard bands are whole, the inputs unchanged, and the finished outputs
  /// right.
  void verify() const;
  bool is_right() const;

 private:
  /// Calls `visit(index, array)` for the inputs of all operands.
  template <class Visit>
  static void for_each_input(const Trial& chunk, Visit visit) {
    std::size_t index = 0;
    for (const Operand& operand : chunk.problem.operands) {
      for (const Array& array : operand.arrays) visit(index++, array);
    }
  }

  const GuardedBuffer& add_buffer(std::string name, std::int64_t width, std::int64_t count, int shift);
  void add_rows();
  void add_tensors();
  void add_input(std::string name, Type type, std::int64_t count);
  void add_output(const Output& output, std::int64_t count);
  void add_operand(const RowLayout& rows);
  const GuardedBuffer& add_offsets(const RowLayout& rows, Type type);
  void add_marks(const RowLayout& rows);
  Arrangement arrangement_of_inputs() const;
  Arrangement arrangement_of(const Output& output) const;
  void verify(const TestData& data) const;
  void verify_exactly(const TestData& data) const;
  void prepare();
  void* add_scratch(std::size_t bytes);
  void blaming_host_memory(const std::function<void()>& work) const;
  std::int64_t plausible_scratch() const;
  void write_inputs(bool all) const;
  void poison_outputs() const;
  Type type_of_output(std::size_t index) const;
  void expect_surroundings(Comparisons& comparisons) const;
  void expect_output(Comparisons& comparisons, const Trial& chunk, std::size_t index) const;
  std::string position_of(const Output& output, std::int64_t index) const;

  const Workload& workload_;
  const Implementation& implementation_;
  ArithmeticGuard arithmetic_{implementation_};
  TestData data_;
  Device& device_;
  Placement placement_;
  bool prepares_afresh_, is_prepared_ = false, awaits_inputs_ = false;
  std::deque<GuardedBuffer> buffers_, scratch_;
  std::int64_t scratch_bytes_ = 0;
  std::vector<std::pair<const GuardedBuffer*, Array>> offsets_;  ///< Each with its original.
  const GuardedBuffer* marks_ = nullptr;
  Array original_marks_, offsets_of_columns_;
  std::vector<const GuardedBuffer*> inputs_, outputs_;
  std::vector<Output> kinds_of_outputs_;
  std::vector<std::span<const std::byte>>
      handed_in_;  ///< The outputs of the latest launch, if it made its own.
  std::optional<Watch> handed_in_watch_;
  Arguments arguments_;
  Call call_;
};

/// Of one launch, unverified. The problem and the results are in host memory.
std::vector<Array> results_of(const Case& subject, const Problem& problem, Device& device);

}  // namespace rowbench::suite
