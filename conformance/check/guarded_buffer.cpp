#include "conformance/check/guarded_buffer.hpp"

#include <fmt/format.h>

#include "conformance/model/errors.hpp"

namespace rowbench::suite {

GuardedBuffer::GuardedBuffer(Device& device, std::string name, std::int64_t bytes, std::int64_t shift,
                             std::byte poison, Fence fence, std::int64_t alignment)
    : name_(std::move(name)), poison_(poison) {
  const std::int64_t band = fence == Fence::exact ? 0 : 1024;
  const std::int64_t before = fence == Fence::before ? 0 : band;
  const std::int64_t after = fence == Fence::after ? (alignment - bytes % alignment) % alignment : band;
  const auto size = static_cast<std::size_t>(before + bytes + after);
  std::span<std::byte> all;
  if (fence == Fence::none || fence == Fence::exact) {
    owner_ = device.allocate(std::max<std::int64_t>(shift + before + bytes + after, 1));
    all = {static_cast<std::byte*>(owner_.get()) + shift, size};
  } else {
    owner_ = device.allocate_fenced(before + bytes + after);
    fenced_ = static_cast<FencedMemory*>(owner_.get());
    all = fence == Fence::before ? fenced_->pages().first(size) : fenced_->pages().last(size);
  }
  before_ = all.first(before);
  contents_ = all.subspan(before, bytes);
  after_ = all.last(after);
  device.fill(all, poison);
}

void GuardedBuffer::expect_guards(Comparisons& comparisons) const {
  if (const std::byte* touched = fenced_ ? fenced_->trespass() : nullptr) {
    if (touched >= contents_.data() && touched < after_.data())
      throw WrongResult(fmt::format("wrote to byte {} of {}", touched - contents_.data(), name_));
    const bool is_before = touched < contents_.data();
    throw WrongResult(fmt::format("read or wrote {} bytes {} of {}",
                                  is_before ? contents_.data() - touched : touched - after_.data(),
                                  is_before ? "before the start" : "past the end", name_));
  }
  comparisons.expect_filled(before_, after_, poison_, [this](std::int64_t index) {
    return fmt::format("wrote {} of {}", index < std::ssize(before_) ? "before the start" : "past the end",
                       name_);
  });
}

}  // namespace rowbench::suite
