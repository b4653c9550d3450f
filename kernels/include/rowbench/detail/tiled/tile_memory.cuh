// The shared memory of one tile of the row engine.
#pragma once

#include <rowbench/detail/memory/tile_image.cuh>
#include <rowbench/detail/tiled/tile_plan.hpp>

namespace rowbench::detail {

/// The slots of a thread's column, by the rank of a row among those that have items in the tile.
template <class T>
class RowSlots {
 public:
  __device__ RowSlots(std::byte* slots, const auto& lane)
      : first_(reinterpret_cast<Words<T>*>(slots) + lane.column), step_(lane.across) {}

  __device__ Words<T>& operator[](int rank) const { return first_[rank * step_]; }
  __device__ RowSlots from(int rank) const {
    RowSlots later = *this;
    later.first_ += rank * step_;
    return later;
  }

 private:
  Words<T>* first_;
  int step_;
};

/// The items fill it from the front. A tile with more rows has fewer items, so what is kept for each row
/// fills it from the back: a slot of `SlotBytes` for the job, and for ragged rows the offset.
template <class Image, int Threads, int Length, int SlotBytes>
class TileMemory {
 public:
  static constexpr int capacity = Threads * Length;

  /// How many items a row takes the place of.
  static int room_per_row(int offset_bytes) {
    return ceil_div(SlotBytes + offset_bytes, Image::narrowest_bytes);
  }

  template <class In>
  __device__ Image image(In origin, int lead) {
    return {bytes_, capacity, origin, lead};
  }

  __device__ std::byte* slots(const auto& tile) { return bytes_ + size - tile.slots(Length) * SlotBytes; }

  /// Where the asynchronous copy can put `bytes` of offsets from `source`.
  __device__ std::byte* place_for(const auto& tile, const std::byte* source, int bytes) {
    constexpr int granule = async_copy::granule;
    const auto room = static_cast<int>(slots(tile) - bytes_) - bytes - granule;
    return bytes_ + (room & -granule) + detail::misalignment(source, granule);
  }

 private:
  /// Room for the padding of the last slice, for the two rows that the plan does not charge for, and for the
  /// final offset and the offsets' alignment.
  static constexpr int spare = Length * (Image::item_bytes + SlotBytes) + 2 * SlotBytes +
                               3 * sizeof(std::int64_t) + 2 * async_copy::granule;
  static constexpr int size = Image::bytes_for(capacity) + round_up(spare, async_copy::granule);

  alignas(image_alignment) std::byte bytes_[size];
};

}  // namespace rowbench::detail
