#pragma once

#include <deque>
#include <optional>

#include "conformance/check/guarded_buffer.hpp"
#include "conformance/verify/trial.hpp"

namespace rowbench::suite {

/// How a call's buffers lie in memory.
struct Placement {
  std::optional<Random> shifts;  ///< Draws how many elements past an aligned address each buffer starts.
  bool in_place = false;         ///< The outputs are the inputs.
  bool wide_offsets = false;     ///< Offsets are 64-bit even where 32 bits would do.
  std::byte poison{0xa5};        ///< What outputs, scratch and guard bands hold at first.
  int input_shift = 0, output_shift = 0;  ///< In elements, where no `shifts` are drawn.
};

/// A problem copied to a device, with an implementation prepared to run on it.
class StagedCall {
 public:
  /// Writes input array `index` where the call will read it.
  using InputWriter = std::function<void(void* array, Type, std::int64_t count, int index)>;

  /// With a `writer`, only the problem's rows are used, and no original of the values is kept.
  StagedCall(const Case& subject, const Problem& problem, Device& device, Placement placement = {},
             const InputWriter& writer = {});
  StagedCall(const StagedCall&) = delete;
  StagedCall& operator=(const StagedCall&) = delete;

  const Arguments& arguments() const { return arguments_; }

  /// Enqueues the work that is timed.
  void launch() const { call_.launch(device_.stream()); }
  /// Waits for the launches so far, and brings their results into the outputs.
  void finish() const;
  /// Poisons the outputs again, and leaves the scratch as the last launch left it.
  void poison_outputs() const;
  /// Enqueues the return of the inputs that a call in place has overwritten.
  void restore_inputs() const;

  /// Replaces the values of the inputs with those of a problem that has the same rows.
  void replace_inputs(const Problem& problem);

  /// Whether the finished call has set an output of extent `padding_flag`.
  bool saw_padding() const;
  /// Copies of the finished outputs, whole.
  std::vector<Array> outputs() const;
  /// Throws WrongResult unless the guard bands are whole and the inputs are unchanged.
  void verify_surroundings() const;
  /// As that, and the finished outputs must be the trial's.
  void verify(const Trial& trial) const;

 private:
  struct Input {
    const GuardedBuffer* buffer;
    Array original;
  };

  const GuardedBuffer& add_buffer(std::string name, Type type, std::int64_t count, int shift);
  const GuardedBuffer& add_input(std::string name, const Array& array);
  void load(const Input& input) const;
  bool is_padding_flag(std::size_t output) const;
  void verify_output(const Trial& trial, std::size_t index) const;
  void verify_unchanged(const Input& input) const;

  const Workload& workload_;
  Device& device_;
  Placement placement_;
  std::deque<GuardedBuffer> buffers_;
  std::vector<Input> inputs_;
  std::vector<const GuardedBuffer*> outputs_;
  Arguments arguments_;
  Call call_;
};

}  // namespace rowbench::suite
