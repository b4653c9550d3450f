#pragma once

#include "conformance/device/device.hpp"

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

}  // namespace rowbench::suite
