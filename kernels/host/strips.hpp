// A strip is what a kernel works on at a time: one row, or some adjacent columns of a row of vectors. Either
// is read in memory order, a vector at a time, so that a kernel is written once for both.
#pragma once

#include <host/conversion.hpp>
#include <host/parallel.hpp>

#include <array>

namespace rowbench::host {
inline namespace ROWBENCH_ISA {

template <int Lanes>
constexpr int opposite(int lane) {
  return Lanes - 1 - lane;
}

/// Where a vector of a strip's items lies.
template <class V>
struct Place {
  std::int64_t index;         ///< Of its first item in memory.
  int count;                  ///< Of the lanes that have an item.
  int slot = 0;               ///< Which of the strip's totals it belongs to.
  std::int64_t position = 0;  ///< In the row, of the first lane.
  bool is_mirrored = false;
  std::int64_t ahead = 0;  ///< How far on to prefetch, where the processor would not see the pattern.
  bool loads_all = false;  ///< The spare lanes may take the items that follow, which is quicker.

  ROWBENCH_INLINE bool is_full() const { return count == lanes_of<V>; }
  ROWBENCH_INLINE MaskOf<V> has_item() const { return lane_numbers<V>() < count; }

  template <class T>
  ROWBENCH_INLINE V load(const T* array) const {
    if (ahead != 0) __builtin_prefetch(array + index + ahead);
    return in_order(loads_all || is_full() ? host::load<V>(array + index)
                                           : host::load<V>(array + index, count));
  }
  template <class T>
  ROWBENCH_INLINE void store(T* array, V vector) const {
    if (ahead != 0) __builtin_prefetch(array + index + ahead);
    vector = in_order(vector);
    is_full() ? host::store(array + index, vector) : host::store(array + index, vector, count);
  }

 private:
  ROWBENCH_INLINE V in_order(V vector) const {
    if (!is_mirrored) return vector;
    return is_full() ? shuffled<opposite<lanes_of<V>>>(vector, vector)
                     : picked(vector, count - 1 - lane_numbers<V>());
  }
};

/// A row of adjacent items. Its one total is the same in every lane.
template <class V>
struct Along {
  using Lanes = V;
  static constexpr bool is_along = true;
  static constexpr int most_slots = 1, slots = 1, columns = 1, step = lanes_of<V>;

  std::int64_t begin, length, result;
  bool reverse, is_shared;

  ROWBENCH_INLINE Place<V> at(std::int64_t position, int /*slot*/ = 0) const {
    const auto count = static_cast<int>(std::min<std::int64_t>(length - position, step));
    return {reverse ? begin + length - position - count : begin + position, count, 0, position, reverse};
  }
  /// The same for a whole vector of a strip that is not in reverse, which spares its users some tests.
  ROWBENCH_INLINE Place<V> full_at(std::int64_t position) const {
    return {begin + position, step, 0, position};
  }
  ROWBENCH_INLINE Place<V> result_at(int /*slot*/) const { return {result, 1}; }
  /// Of a strip that is not in reverse.
  Along part(std::int64_t first, std::int64_t count) const {
    return {begin + first, count, result, false, is_shared};
  }
  /// Of each lane, less that of the first.
  ROWBENCH_INLINE static MaskOf<V> positions() { return lane_numbers<V>(); }

  /// From an array with one element for each row.
  template <class T>
  ROWBENCH_INLINE V of_row(const T* array, int /*slot*/) const {
    return splat<V>(widened<ElementOf<V>>(array[result]));
  }
};

/// Adjacent columns, each in a lane of its own.
template <class V>
struct Across {
  using Lanes = V;
  static constexpr bool is_along = false;
  static constexpr int most_slots = 64, step = 1;

  std::int64_t begin, length, result;
  bool reverse, is_shared;
  std::int64_t stride;
  int columns, slots = (columns + lanes_of<V> - 1) / lanes_of<V>;

  /// The place at the row's end has no items.
  ROWBENCH_INLINE Place<V> at(std::int64_t position, int slot) const {
    const std::int64_t line = reverse ? length - 1 - position : position;
    return {begin + line * stride + std::int64_t{slot} * lanes_of<V>,
            position < length ? result_at(slot).count : 0, slot, position};
  }
  ROWBENCH_INLINE Place<V> result_at(int slot) const {
    const int first = slot * lanes_of<V>;
    return {result + first, std::min(columns - first, lanes_of<V>), slot};
  }
  Across part(std::int64_t first, std::int64_t count) const {
    return {begin + first * stride, count, result, false, is_shared, stride, columns};
  }
  ROWBENCH_INLINE static MaskOf<V> positions() { return MaskOf<V>{}; }

  template <class T>
  ROWBENCH_INLINE V of_row(const T* array, int slot) const {
    return result_at(slot).load(array);
  }
};

/// The term of a fold that takes the items as they are.
template <class T>
ROWBENCH_INLINE auto items_of(const T* array) {
  return [array](const auto& place) ROWBENCH_INLINED { return place.load(array); };
}

/// Something for each slot of a strip.
template <class Strip, class T = typename Strip::Lanes>
using Slots = std::array<T, Strip::most_slots>;

struct Walk {
  bool reverse = false, shares_rows = true;
};

/// Calls `kernel(strip)` from all threads, on strips with the lanes of V. The kernel is inlined, since a call
/// costs as much as a short row.
template <class V, class Kernel>
ROWBENCH_INLINE void for_each_strip(const Shape& shape, const Kernel& kernel, Walk walk = {}) {
  const auto along = [&](const Part& part) __attribute__((flatten)) {
    const Rows rows = shape.rows;
    for (std::int64_t row = part.first_row; row < part.last_row; ++row) {
      const std::int64_t begin = rows.begin(row), length = rows.begin(row + 1) - begin;
      kernel(Along<V>{begin + row * shape.gap, length, row, walk.reverse, part.is_shared});
    }
  };
  const auto across = [&](const Part& part) __attribute__((flatten)) {
    const Rows rows = shape.rows;
    const std::int64_t inner = shape.inner, widest = Across<V>::most_slots * lanes_of<V>;
    for (std::int64_t row = part.first_row; row < part.last_row; ++row) {
      const std::int64_t begin = rows.begin(row), length = rows.begin(row + 1) - begin;
      for (std::int64_t column = part.first_column; column < part.last_column; column += widest) {
        kernel(Across<V>{begin * inner + column, length, row * inner + column, walk.reverse, part.is_shared,
                         inner, static_cast<int>(std::min(part.last_column - column, widest))});
      }
    }
  };
  using Work = Callback<const Part&>;
  for_each_part(shape, shape.inner == 1 ? Work(along) : Work(across), walk.shares_rows);
}

/// Calls `visit(place)` for each vector of items, from all threads if the strip is shared.
template <class Strip, class Visit>
ROWBENCH_INLINE void for_each_place(const Strip& strip, const Visit& visit) {
  const auto range = [&](std::int64_t first, std::int64_t last) {
    const Strip own = strip;  // No store can change these copies, so they stay in registers.
    const Visit each = visit;
    for (std::int64_t position = first; position < last; position += Strip::step) {
      for (int slot = 0; slot < own.slots; ++slot) each(own.at(position, slot));
    }
  };
  strip.is_shared ? for_each_range(strip.length, range, (1 << 16) / strip.columns) : range(0, strip.length);
}

/// Stores `result(slot)` for each of the strip's rows.
template <class Strip, class T, class Result>
ROWBENCH_INLINE void put_results(const Strip& strip, T* out, const Result& result) {
  for (int slot = 0; slot < strip.slots; ++slot) strip.result_at(slot).store(out, result(slot));
}

}  // namespace ROWBENCH_ISA
}  // namespace rowbench::host
