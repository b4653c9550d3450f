#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "conformance/model/type.hpp"

namespace rowbench::suite {

/// Faulting gigabytes in afresh for each case costs more than the case, so this has the heap keep what is
/// freed. That holds for the whole process, and so is not for a library to ask.
void keep_freed_memory();

/// Uninitialised host memory, aligned to 256 bytes. Throws std::bad_alloc.
std::shared_ptr<std::byte> allocate_host(std::int64_t bytes);

/// Has all threads fault in different huge pages of uninitialised memory. In a loop over it they would meet
/// on each page, and all of them clear it.
void claim_pages(std::span<std::byte> memory);

/// A typed array, in host memory unless it was given a GPU's. Copies share their elements.
class Array {
 public:
  Array() = default;
  /// The elements are uninitialised.
  Array(Type type, std::int64_t count)
      : type_(type), count_(count), memory_(allocate_host(count * size_of(type))) {}
  /// Each value converted to `type`.
  Array(Type type, const std::vector<double>& values);
  /// In a GPU's memory, which the host must reach through its Device.
  Array(Type type, std::int64_t count, std::shared_ptr<std::byte> device_memory)
      : type_(type), count_(count), memory_(std::move(device_memory)), on_device_(true) {}

  bool on_device() const { return on_device_; }
  Type type() const { return type_; }
  std::int64_t count() const { return count_; }
  std::span<std::byte> bytes() const {
    return {memory_.get(), static_cast<std::size_t>(count_ * size_of(type_))};
  }

  template <class T>
  T* data() const {
    return reinterpret_cast<T*>(memory_.get());
  }

  /// `count` elements from the `skipped`th on, shared with this array.
  Array part(std::int64_t skipped, std::int64_t count) const {
    Array result = *this;
    result.count_ = count;
    result.first_ += skipped;
    result.memory_ = {memory_, memory_.get() + skipped * size_of(type_)};
    return result;
  }
  Array head(std::int64_t count) const { return part(0, count); }

  /// The same array, read from a copy of its elements.
  Array held_in(std::shared_ptr<std::byte> copy) const {
    Array result = *this;
    result.memory_ = std::move(copy);
    return result;
  }

  /// For one that was given memory of the host's.
  Array in_host_memory() const {
    Array result = *this;
    result.on_device_ = false;
    return result;
  }

  /// Where it begins in a longer array of which it is a chunk.
  std::int64_t first() const { return first_; }
  Array placed_at(std::int64_t first) const {
    Array result = *this;
    result.first_ = first;
    return result;
  }

 private:
  Type type_ = Type::f32;
  std::int64_t count_ = 0;
  std::int64_t first_ = 0;
  std::shared_ptr<std::byte> memory_;
  bool on_device_ = false;
};

/// memcpy on all cores.
void copy_bytes(std::byte* to, std::span<const std::byte> from);

}  // namespace rowbench::suite
