#include "conformance/check/guarded_buffer.hpp"

#include <fmt/format.h>

namespace rowbench::suite {

GuardedBuffer::GuardedBuffer(Device& device, std::string name, std::int64_t bytes, std::int64_t shift,
                             std::byte poison)
    : name_(std::move(name)),
      poison_(poison),
      memory_(device.allocate(shift + bytes + 2 * band)),
      contents_(memory_.get() + shift + band, bytes) {
  device.fill({contents_.data() - band, contents_.size() + 2 * band}, poison);
}

void GuardedBuffer::expect_guards(Comparisons& comparisons) const {
  comparisons.expect_filled({contents_.data() - band, band}, {contents_.data() + contents_.size(), band},
                            poison_, [this](std::int64_t index) {
                              return fmt::format("wrote {} of {}",
                                                 index < band ? "before the start" : "past the end", name_);
                            });
}

}  // namespace rowbench::suite
