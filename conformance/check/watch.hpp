#pragma once

#include "conformance/check/glimpse.hpp"
#include "conformance/errors.hpp"

namespace rowbench::suite {

/// An implementation worked outside its call. It may still be running, so the process is spoilt.
struct StrayWork : WrongResult {
  using WrongResult::WrongResult;

  static StrayWork early() {
    return StrayWork(
        "the results were written before the call's turn on its stream: does a launch omit the stream?");
  }
  static StrayWork late(const Device& device) {
    return StrayWork(
        device.is_gpu()
            ? "the results were still being written after the call's stream had finished: does a launch omit "
              "the stream, is another stream not joined, or does a thread outlive the call?"
            : "the results were still being written after the call had returned: does a thread outlive it?");
  }
};

/// Sees whether a call's outputs change only between its start and its end, as its stream orders them.
class Watch {
 public:
  Watch(Device& device, const std::vector<std::span<const std::byte>>& outputs)
      : device_(device),
        ready_(device, outputs),
        started_(device, outputs),
        ended_(device, outputs),
        settled_(device, outputs) {}

  /// Before the call is made, with nothing enqueued.
  void arm() const {
    ready_.take();
    started_.take();
    device_.synchronize();
  }
  /// Optional: on a stream that is held back, just ahead of the call's work.
  void mark_start() const { started_.take(); }
  void mark_end() const { ended_.take(); }

  /// Waits for every stream, and throws StrayWork if the outputs changed outside the marks.
  void judge() const {
    const bool is_late = has_changed_since_end();
    if (ready_ != started_) throw StrayWork::early();
    if (is_late) throw StrayWork::late(device_);
  }

  bool has_changed_since_end() const {
    device_.synchronize_all();
    settled_.take();
    device_.synchronize();
    return settled_ != ended_;
  }

 private:
  Device& device_;
  Glimpse ready_, started_, ended_, settled_;
};

}  // namespace rowbench::suite
