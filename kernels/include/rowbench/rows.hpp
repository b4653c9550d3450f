#pragma once

#ifdef __CUDACC__
#include <rowbench/detail/core/host_iterators.cuh>
#endif

#include <concepts>
#include <cstdint>
#include <type_traits>

#include <rowbench/detail/core/basics.hpp>

namespace rowbench {

template <class T>
concept OffsetType = std::integral<T> &&(sizeof(T) == 4 || sizeof(T) == 8);

#ifdef __CUDACC__
/// As a `thrust::device_vector` of offsets has.
template <class It>
concept OffsetIterator = std::is_class_v<It> && thrust::is_contiguous_iterator_v<It>;
#endif

/// Offsets in device memory, of a width that is known at run time, so that one kernel serves every width.
/// Those of 32 bits are read as unsigned.
template <class Void>
class Offsets {
 public:
  Offsets() = default;
  template <class T>
  requires OffsetType<std::remove_const_t<T>> ROWBENCH_HOST_DEVICE Offsets(T* offsets)
      : data_(offsets), wide_(sizeof(T) == 8) {}
#ifdef __CUDACC__
  Offsets(OffsetIterator auto offsets) : Offsets(detail::unwrap_offsets(offsets)) {}
#endif

  ROWBENCH_HOST_DEVICE explicit operator bool() const { return data_ != nullptr; }
  ROWBENCH_HOST_DEVICE Void* data() const { return data_; }
  ROWBENCH_HOST_DEVICE int width() const { return wide_ ? 8 : 4; }

  ROWBENCH_HOST_DEVICE std::int64_t operator[](std::int64_t i) const {
    return wide_ ? static_cast<const std::int64_t*>(data_)[i] : static_cast<const std::uint32_t*>(data_)[i];
  }

  ROWBENCH_HOST_DEVICE void set(std::int64_t i, std::int64_t value) const {
    if (wide_) {
      static_cast<std::int64_t*>(data_)[i] = value;
    } else {
      static_cast<std::uint32_t*>(data_)[i] = static_cast<std::uint32_t>(value);
    }
  }

 private:
  Void* data_ = nullptr;
  bool wide_ = false;
};

/// How much of their array offsets must cover, to pass validation.
enum class OffsetCoverage { whole, slice };

/// How a flat array falls into rows.
class Rows {
 public:
  /// `count` rows of `columns` items each.
  ROWBENCH_HOST_DEVICE Rows(std::int64_t count, std::int64_t columns)
      : count_(count), columns_(columns), items_(-1) {
    constexpr std::int64_t limit = INT64_MAX / 4;
    if (count >= 0 && columns >= 0 && (columns == 0 || count <= limit / columns)) items_ = count * columns;
  }

  /// `count` ragged rows. The `count + 1` offsets are 32- or 64-bit integers in device memory, which never
  /// decrease. They may be a slice of a longer table: a call then leaves alone the items outside them.
  /// `items` is the length of the array, or to save time as little as the number of items in these rows.
  ROWBENCH_HOST_DEVICE Rows(Offsets<const void> offsets, std::int64_t count, std::int64_t items)
      : count_(count), items_(offsets || (count == 0 && items == 0) ? items : -1), offsets_(offsets) {}

  /// False for a negative or overflowing size, missing offsets, or items without a row.
  ROWBENCH_HOST_DEVICE bool valid() const {
    return count_ >= 0 && items_ >= 0 && (count_ > 0 || items_ == 0);
  }

  ROWBENCH_HOST_DEVICE std::int64_t count() const { return count_; }
  ROWBENCH_HOST_DEVICE std::int64_t items() const { return items_; }
  ROWBENCH_HOST_DEVICE bool ragged() const { return static_cast<bool>(offsets_); }
  /// Of regular rows.
  ROWBENCH_HOST_DEVICE std::int64_t columns() const { return columns_; }
  /// Of ragged rows.
  ROWBENCH_HOST_DEVICE Offsets<const void> offsets() const { return offsets_; }

  /// Where a row begins; `begin(count())` is where the last ends. For ragged rows it reads device memory.
  ROWBENCH_HOST_DEVICE std::int64_t begin(std::int64_t row) const {
    return ragged() ? offsets_[row] : row * columns_;
  }

 private:
  std::int64_t count_;
  std::int64_t columns_ = 0;
  std::int64_t items_;
  Offsets<const void> offsets_;
};

}  // namespace rowbench
