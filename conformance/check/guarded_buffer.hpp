#pragma once

#include <string>

#include "conformance/verify/compare.hpp"

namespace rowbench::suite {

/// Which end of a buffer lies against unmapped pages. With `exact` it is a whole allocation, for a sanitizer
/// to watch.
enum class Fence { none, before, after, exact };

/// Poisoned memory on a device, between two guard bands, or between one and a fence.
class GuardedBuffer {
 public:
  /// The contents begin `shift` bytes past a multiple of 256. Against a fence they lie as close to it as a
  /// multiple of `alignment` allows.
  GuardedBuffer(Device& device, std::string name, std::int64_t bytes, std::int64_t shift, std::byte poison,
                Fence fence = Fence::none, std::int64_t alignment = 256);

  const std::string& name() const { return name_; }
  std::span<std::byte> contents() const { return contents_; }
  /// The contents, which last as long as this pointer does.
  std::shared_ptr<std::byte> share() const { return {owner_, contents_.data()}; }

  /// Of one against a fence: a write to it faults from now on.
  void protect() const { fenced_->protect(); }

  /// That the guard bands have not been written to. Throws WrongResult at once if the fence was touched.
  void expect_guards(Comparisons& comparisons) const;

 private:
  std::string name_;
  std::byte poison_;
  std::shared_ptr<void> owner_;
  FencedMemory* fenced_ = nullptr;
  std::span<std::byte> before_, contents_, after_;
};

}  // namespace rowbench::suite
