#pragma once

#include "conformance/device/device.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite {

/// A few thousand bytes from all over some buffers, as they are at one point of a stream. It is taken in
/// microseconds and needs no SM, so it sees results that are still being written.
class Glimpse {
 public:
  Glimpse(Device& device, std::vector<std::span<const std::byte>> buffers)
      : device_(device), buffers_(std::move(buffers)), seen_(device.allocate_pinned(bytes())) {}

  /// Enqueues the copy, which replaces the last.
  void take() const {
    std::byte* to = seen_.get();
    for (const std::span<const std::byte> buffer : buffers_) {
      const std::size_t size = buffer.size(), pitch = (size - width) / (pieces - 1);
      if (size <= width * pieces) {
        device_.gather(to, buffer.data(), size, size, 1);
      } else {  // The last piece is the buffer's end, which is usually written last.
        device_.gather(to, buffer.data() + (size - width) % (pieces - 1), width, pitch, pieces);
      }
      to += std::min(size, width * pieces);
    }
  }

  /// Once the device has been synchronised.
  bool operator==(const Glimpse& other) const {
    return std::equal(seen_.get(), seen_.get() + bytes(), other.seen_.get());
  }

 private:
  static constexpr std::size_t width = 32, pieces = 64;

  std::int64_t bytes() const {
    std::size_t sum = 0;
    for (const std::span<const std::byte> buffer : buffers_) sum += std::min(buffer.size(), width * pieces);
    return static_cast<std::int64_t>(sum);
  }

  Device& device_;
  std::vector<std::span<const std::byte>> buffers_;
  std::shared_ptr<std::byte> seen_;
};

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
