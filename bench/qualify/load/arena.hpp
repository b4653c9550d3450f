#pragma once

#include <algorithm>
#include <bit>

#include "bench/qualify/load/rig.hpp"

namespace rowbench::suite::load {

/// A rig's memory, in equal slots. Their size follows from the total alone, so all GPUs of a model get the
/// same work.
class Arena {
 public:
  static constexpr std::size_t most_slots = 128;

  explicit Arena(Rig& rig) : rig_(rig) {
    const std::size_t share = rig.total_bytes() / most_slots;
    const std::size_t page = std::min<std::size_t>(2 << 20, std::bit_floor(share) / 4);
    slot_bytes_ = static_cast<std::int64_t>(share / page * page);
  }

  std::int64_t slot_bytes() const { return slot_bytes_; }
  std::span<const Memory> slots() const { return slots_; }

  /// Takes slots until it has `count`, or there are no more.
  void grow(std::size_t count = most_slots) {
    while (slots_.size() < count) {
      const Memory slot = rig_.take(slot_bytes_);
      if (slot.empty()) return;
      slots_.push_back(slot);
    }
  }

  std::size_t slot_of(const std::byte* address) const {
    const auto holds = [=](Memory slot) {
      return address >= slot.data() && address < slot.data() + slot.size();
    };
    return std::ranges::find_if(slots_, holds) - slots_.begin();
  }

  /// As if the slots lay end to end. CUDA does not tell physical addresses.
  std::int64_t offset_of(const std::byte* address) const {
    const std::size_t slot = slot_of(address);
    return static_cast<std::int64_t>(slot) * slot_bytes_ + (address - slots_.at(slot).data());
  }

 private:
  Rig& rig_;
  std::int64_t slot_bytes_;
  std::vector<Memory> slots_;
};

/// Enqueues writing noise to each slot, and reading back that and then its complement. All the slots go
/// through a step before any starts the next, so the reads come from DRAM, and two addresses that share a
/// cell show.
inline void test_pattern(Rig& rig, std::span<const Memory> slots, Random noise) {
  for (const Memory slot : slots) rig.write(slot, {.noise = noise});
  for (const Memory slot : slots) rig.check(slot, {.noise = noise}, true);
  for (const Memory slot : slots) rig.check(slot, {.noise = noise, .inverted = true}, false);
}

}  // namespace rowbench::suite::load
