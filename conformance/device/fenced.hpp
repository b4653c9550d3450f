// Memory with unmapped pages on both sides, so that even a read past an end faults.
#pragma once

#include <memory>
#include <span>

namespace rowbench::suite {

class FencedMemory {
 public:
  virtual ~FencedMemory() = default;
  /// Whole pages.
  virtual std::span<std::byte> pages() const = 0;
  /// Makes a write to them fault too, from now on.
  virtual void protect() = 0;
  /// The first address that faulted. Only the CPU survives that to tell.
  virtual const std::byte* trespass() const { return nullptr; }
};

/// Throws std::bad_alloc.
std::unique_ptr<FencedMemory> fence_host_memory(std::int64_t bytes);

}  // namespace rowbench::suite
