// Block-wide copies of Lines, by all threads. Where each line lies alike in both memories, modulo 16 bytes,
// its middle goes a granule at a time. Nothing outside the lines is touched.
#pragma once

#include <rowbench/detail/core/batches.cuh>
#include <rowbench/detail/core/iterators.cuh>
#include <rowbench/detail/memory/lines.hpp>
#include <rowbench/detail/memory/transfer.cuh>

namespace rowbench::detail {

/// Of something in shared and in global memory.
struct Places {
  int shared;
  std::int64_t global;
};

__device__ inline Places places_of(const Lines& lines, unsigned line, int within) {
  return {static_cast<int>(line * lines.pitch + within), line * lines.stride + within};
}

/// Shares out the items, calling `visit(places)`.
template <class Visit>
__device__ void for_each_in(const Lines& lines, Visit visit) {
  detail::for_each_in_batches<4>(lines.items(), LineSlots(lines.width), [&](int, LineSlots::Slot slot) {
    visit(places_of(lines, slot.line, slot.nth));
  });
}

/// Some lines of T, with all their measures in bytes.
template <class T>
class ByteLines {
  static constexpr int granule = async_copy::granule;

 public:
  /// The widest piece to which every item is aligned.
  struct alignas(lesser<int>(alignof(T), 8)) Unit {
    std::byte bytes[lesser<int>(alignof(T), 8)];
  };

  __device__ ByteLines(const T* shared, const T* global, const Lines& lines)
      : shared_(reinterpret_cast<std::byte*>(const_cast<T*>(shared))),
        global_(reinterpret_cast<std::byte*>(const_cast<T*>(global))),
        lines_{lines.count, lines.width * int{sizeof(T)}, lines.stride * int{sizeof(T)},
               lines.pitch * int{sizeof(T)}} {}

  __device__ bool lie_alike() const {
    return (lines_.stride - lines_.pitch) % granule == 0 &&
           misalignment(shared_, granule) == misalignment(global_, granule);
  }

  /// These call `visit(shared, global)` with pointers of the piece's type.
  __device__ void for_each_unit(auto visit) const {
    const int per_line = lines_.width / sizeof(Unit);
    detail::for_each_in_batches<4>(lines_.count * per_line, LineSlots(per_line),
                                   [&](int, LineSlots::Slot slot) {
                                     pass<Unit>(places_of(lines_, slot.line, slot.nth * sizeof(Unit)), visit);
                                   });
  }

  __device__ void for_each_granule(auto visit) const {
    const int per_line = lines_.width / granule;
    detail::for_each_in_batches<4>(lines_.count * per_line, LineSlots(per_line),
                                   [&](int, LineSlots::Slot slot) {
                                     const int at = head_of(slot.line) + slot.nth * granule;
                                     if (at + granule <= lines_.width)
                                       pass<uint4>(places_of(lines_, slot.line, at), visit);
                                   });
  }

  /// Copies what `for_each_granule` leaves out.
  template <bool ToShared>
  __device__ void copy_ends() const {
    if ((misalignment(shared_, granule) | lines_.width | lines_.pitch) % granule == 0) return;
    constexpr unsigned per_line = 2 * granule / sizeof(Unit);
    const auto on_slot = [&](unsigned slot, auto visit) {
      const int head = head_of(slot / per_line), nth = slot % per_line * sizeof(Unit);
      const int at = nth < head ? nth : nth + (greater(lines_.width - head, 0) & -granule);
      if (at < lines_.width) pass<Unit>(places_of(lines_, slot / per_line, at), visit);
    };
    if constexpr (ToShared && sizeof(Unit) >= 4) {
#pragma unroll 2
      for (int slot = threadIdx.x; slot < lines_.count * per_line; slot += blockDim.x)
        on_slot(slot,
                [](Unit* shared, Unit* global) { __pipeline_memcpy_async(shared, global, sizeof(Unit)); });
    } else {
      detail::for_each_in_batches<ToShared ? 4 : 1>(
          lines_.count * per_line,
          [&](int slot) {
            Unit unit{};
            on_slot(slot, [&](Unit* shared, Unit* global) { unit = ToShared ? *global : *shared; });
            return unit;
          },
          [&](int slot, Unit unit) {
            on_slot(slot, [&](Unit* shared, Unit* global) { (ToShared ? *shared : *global) = unit; });
          });
    }
  }

 private:
  /// The bytes of a line before its first granule.
  __device__ int head_of(unsigned line) const {
    return (0 - misalignment(shared_, granule) - line * lines_.pitch) % granule;
  }

  template <class Piece>
  __device__ void pass(Places places, auto visit) const {
    visit(reinterpret_cast<Piece*>(shared_ + places.shared),
          reinterpret_cast<Piece*>(global_ + places.global));
  }

  std::byte *shared_, *global_;
  Lines lines_;
};

/// The items are there after `await_lines` and a block barrier.
template <class T, class It>
__device__ void load_lines(T* shared, It global, const Lines& lines) {
  if constexpr (cuda::std::is_pointer_v<It>) {
    const ByteLines<T> bytes(shared, global, lines);
    const auto load = [](auto* to, const auto* from) { __pipeline_memcpy_async(to, from, sizeof *to); };
    if (bytes.lie_alike()) {
      bytes.for_each_granule(load);
      return bytes.template copy_ends<true>();
    }
    if constexpr (alignof(T) >= 4) return bytes.for_each_unit(load);
  }
  const auto places = [&, slot_of = LineSlots(lines.width)](int i) {
    return places_of(lines, slot_of(i).line, slot_of(i).nth);
  };
  detail::for_each_in_batches<15>(
      lines.items(), [&](int i) -> T { return global[places(i).global]; },
      [&](int i, const T& value) { shared[places(i).shared] = value; });
}

__device__ inline void await_lines() {
  __pipeline_commit();
  __pipeline_wait_prior(0);
}

/// In an overlap, the later tile takes over at the first sector that begins there. A thread stores a `Piece`
/// at a time, but for those across a line's ends.
template <class Piece, class T>
__device__ void store_sectors(T* global, const T* shared, const Lines& lines) {
  constexpr int sector = sector_bytes / sizeof(T), piece = sizeof(Piece) / sizeof(T);
  const unsigned origin = detail::misalignment(global, sector_bytes) / sizeof(T);
  const int lead = lines.front_overlap > 0 ? 0 : sector,
            per_line = round_up(lead + lines.width - lines.back_overlap, sector) / piece;
  detail::for_each_in_batches<4>(lines.count * per_line, LineSlots(per_line), [&](int, LineSlots::Slot slot) {
    const int column =
        slot.nth * piece - lead + (0 - origin - slot.line * static_cast<unsigned>(lines.stride)) % sector;
    const Places places = places_of(lines, slot.line, column);
    if (column >= 0 && column + piece <= lines.width) {
      *reinterpret_cast<Piece*>(global + places.global) =
          *reinterpret_cast<const Piece*>(shared + places.shared);
    } else if constexpr (piece > 1) {
#pragma unroll 1
      for (int i = greater(-column, 0); i < lesser(lines.width - column, +piece); ++i)
        global[places.global + i] = shared[places.shared + i];
    }
  });
}

template <class It, class T>
__device__ void store_lines(It global, const T* shared, const Lines& lines) {
  if constexpr (cuda::std::is_pointer_v<It>) {
    const ByteLines<T> bytes(shared, global, lines);
    if constexpr (sector_bytes % sizeof(T) == 0) {
      if (lines.front_overlap + lines.back_overlap > 0) {
        if constexpr (sizeof(T) == alignof(T) && sizeof(T) < sizeof(uint4)) {
          if (bytes.lie_alike()) return detail::store_sectors<uint4>(global, shared, lines);
        }
        return detail::store_sectors<T>(global, shared, lines);
      }
    }
    if (bytes.lie_alike()) {
      bytes.for_each_granule([](const uint4* from, uint4* to) { *to = *from; });
      return bytes.template copy_ends<false>();
    }
  }
  detail::for_each_in(
      lines, [&](Places places) { detail::assign_item(global, places.global, shared[places.shared]); });
}

}  // namespace rowbench::detail
