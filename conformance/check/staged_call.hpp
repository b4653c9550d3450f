#pragma once

#include <deque>
#include <optional>

#include "conformance/check/guarded_buffer.hpp"
#include "conformance/verify/exam.hpp"

namespace rowbench::suite {

/// How a call's buffers lie in memory.
struct Placement {
  std::optional<Random> shifts;  ///< Draws how many elements past an aligned address each buffer starts.
  bool in_place = false;         ///< The outputs are the inputs.
  bool wide_offsets = false;     ///< Offsets are 64-bit even where 32 bits would do.
  std::byte poison{0xa5};        ///< What outputs, scratch and guard bands hold at first.
  int input_shift = 0, output_shift = 0;  ///< In elements, where no `shifts` are drawn.
};

/// An exam's inputs in guarded buffers on a device, with an implementation prepared to run on them.
class StagedCall {
 public:
  StagedCall(const Case& subject, Exam exam, Device& device, Placement placement = {});
  StagedCall(const StagedCall&) = delete;
  StagedCall& operator=(const StagedCall&) = delete;

  const Arguments& arguments() const { return arguments_; }

  /// Enqueues the work that is timed.
  void launch() const { call_.launch(device_.stream()); }
  /// Waits for the launches so far, and brings their results into the outputs.
  void finish() const;
  /// Poisons the outputs again and brings back the inputs that they replaced. The scratch stays as it was
  /// left.
  void rewind() const;
  /// As that, with the values of another exam on the same rows.
  void load(Exam exam);

  /// Whether the finished call has set an output of extent `padding_flag`.
  bool saw_padding() const;
  /// Copies of the finished outputs in host memory: whole, or as `digest_of` gives them.
  std::vector<Array> outputs() const;
  std::vector<Array> digests() const;
  /// Throws WrongResult unless the guard bands are whole, the inputs unchanged, and the finished outputs
  /// right.
  void verify() const;

 private:
  const GuardedBuffer& add_buffer(std::string name, Type type, std::int64_t count, int shift);
  void add_operand(const RowLayout& rows);
  void write_inputs(bool all) const;
  void poison_outputs() const;
  Type type_of_output(std::size_t index) const;
  void expect_unchanged(Comparisons& comparisons, const GuardedBuffer& input, const Array& original) const;
  void expect_output(Comparisons& comparisons, const Trial& chunk, std::size_t index) const;
  std::string position_of(const Output& output, std::int64_t index) const;

  const Workload& workload_;
  Exam exam_;
  Device& device_;
  Placement placement_;
  std::deque<GuardedBuffer> buffers_;
  std::vector<std::pair<const GuardedBuffer*, Array>> offsets_;  ///< Each with its original.
  std::vector<const GuardedBuffer*> inputs_, outputs_;
  Arguments arguments_;
  Call call_;
};

}  // namespace rowbench::suite
