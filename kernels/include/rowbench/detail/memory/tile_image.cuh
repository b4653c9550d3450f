// A tile of an iterator's items in shared memory: one array, or for a zip one array for each part.
#pragma once

#include <rowbench/detail/core/batches.cuh>
#include <rowbench/detail/core/iterators.cuh>
#include <rowbench/detail/memory/prefetch_items.cuh>
#include <rowbench/detail/memory/transfer_lines.cuh>

namespace rowbench::detail {

/// An array's image starts as far past a multiple of this as the array's tile does in global memory. That
/// lets any element-aligned pointer use the asynchronous copy.
inline constexpr int image_alignment = 128;

/// `V` is what is stored for an iterator that is no pointer; an output iterator need not have a value type.
/// The functions that move items are called by the whole block.
template <class It, class V = ValueOf<It>>
class TileImage {
  static constexpr bool is_pointer = cuda::std::is_pointer_v<It>;

 public:
  using Value =
      cuda::std::conditional_t<is_pointer, cuda::std::remove_cv_t<cuda::std::remove_pointer_t<It>>, V>;
  /// Images with the same Layout can lie in the same memory.
  using Layout = Value*;
  static constexpr int item_bytes = sizeof(Value);
  static constexpr int narrowest_bytes = item_bytes;

  __host__ __device__ static constexpr int bytes_for(int capacity) {
    return round_up(capacity * item_bytes, image_alignment) + image_alignment;
  }

  /// In `bytes_for(capacity)` bytes of aligned shared memory, for the tile that starts at `origin`. The
  /// capacity includes room for `lead` items before it.
  __device__ TileImage(std::byte* memory, int /*capacity*/, It origin, int lead = 0) : origin_(origin) {
    if constexpr (is_pointer) memory += detail::misalignment(origin - lead, image_alignment);
    items_ = reinterpret_cast<Value*>(memory) + lead;
  }

  /// In the memory of another image.
  __device__ TileImage(Layout layout, It origin) : origin_(origin), items_(layout) {}

  __device__ Layout layout() const { return items_; }
  __device__ Value* first_array() const { return items_; }
  __device__ Value get(int i) const { return items_[i]; }

  template <class From>
  __device__ void set(int i, const From& value) const {
    items_[i] = detail::convert<Value>(value);
  }

  __device__ void load(int count, Loads& loads) const {
    if constexpr (is_pointer) {
      loads.add(items_, origin_, count * item_bytes);
    } else {
      // A transform iterator's function may use its argument's address, so it cannot be given a copy in
      // shared memory. The prefetch puts the whole tile in flight all the same.
      detail::prefetch_items(origin_, count);
      detail::for_each_in_batches(
          count, [&](int i) -> Value { return origin_[i]; },
          [&](int i, const Value& value) { items_[i] = value; });
    }
  }

  __device__ void store(int count, int piece = 0) const {
    if constexpr (is_pointer) {
      if (detail::misalignment(origin_, async_copy::granule) ==
          detail::misalignment(items_, async_copy::granule)) {
        return detail::store_bytes(origin_, items_, count * item_bytes, piece);
      }
    }
    // Each warp writes to whole lines, wherever the array begins.
    int i = threadIdx.x;
    if constexpr (is_pointer) i -= detail::misalignment(origin_, image_alignment) / item_bytes % warp_size;
    if (i < 0) i += blockDim.x;
#pragma unroll 4
    for (; i < count; i += blockDim.x) detail::assign_item(origin_, i, items_[i]);
  }

  /// These must be awaited with `await_lines` as well.
  __device__ void load(const Lines& lines, Loads& loads) const {
    if constexpr (is_pointer) {
      if (lines.are_adjacent()) return load(lines.items(), loads);
    }
    detail::load_lines(items_, origin_, lines);
  }

  __device__ void store(const Lines& lines, int piece = 0) const {
    if constexpr (is_pointer) {
      if (lines.are_adjacent()) return store(lines.items(), piece);
    }
    detail::store_lines(origin_, items_, lines);
  }

  /// Asks L2 for the items that lie `ahead` of the tile's first.
  __device__ void prefetch(std::int64_t ahead, int count) const {
    detail::prefetch_items(origin_ + ahead, count);
  }

 private:
  It origin_;
  Value* items_;
};

template <class... Its, class... Vs>
class TileImage<Zip<Its...>, cuda::std::tuple<Vs...>> {
  using Parts = cuda::std::tuple<TileImage<Its, Vs>...>;
  using Indices = cuda::std::index_sequence_for<Its...>;

 public:
  using Value = cuda::std::tuple<typename TileImage<Its, Vs>::Value...>;
  using Layout = cuda::std::tuple<typename TileImage<Its, Vs>::Layout...>;
  static constexpr int item_bytes = (TileImage<Its, Vs>::item_bytes + ...);
  static constexpr int narrowest_bytes = [] {
    int narrowest = item_bytes;
    ((narrowest = lesser(narrowest, TileImage<Its, Vs>::narrowest_bytes)), ...);
    return narrowest;
  }();

  __host__ __device__ static constexpr int bytes_for(int capacity) {
    return (TileImage<Its, Vs>::bytes_for(capacity) + ...);
  }

  __device__ TileImage(std::byte* memory, int capacity, Zip<Its...> origin, int lead = 0)
      : parts_(lay_out(memory, capacity, origin, lead, Indices{})) {}

  __device__ TileImage(Layout layout, Zip<Its...> origin) : parts_(overlay(layout, origin, Indices{})) {}

  __device__ Layout layout() const {
    return cuda::std::apply([](const auto&... part) { return Layout(part.layout()...); }, parts_);
  }
  __device__ auto* first_array() const { return cuda::std::get<0>(parts_).first_array(); }

  __device__ Value get(int i) const {
    return cuda::std::apply([i](const auto&... part) { return Value(part.get(i)...); }, parts_);
  }

  template <class From>
  __device__ void set(int i, const From& value) const {
    set_fields(i, detail::plain(value), Indices{});
  }

  __device__ void load(const auto& extent, Loads& loads) const {
    cuda::std::apply([&](const auto&... part) { (part.load(extent, loads), ...); }, parts_);
  }
  __device__ void store(const auto& extent, int piece = 0) const {
    cuda::std::apply([&](const auto&... part) { (part.store(extent, piece), ...); }, parts_);
  }
  __device__ void prefetch(std::int64_t ahead, int count) const {
    cuda::std::apply([&](const auto&... part) { (part.prefetch(ahead, count), ...); }, parts_);
  }

 private:
  template <std::size_t Part, std::size_t... I>
  __device__ static int bytes_before(int capacity, cuda::std::index_sequence<I...>) {
    return ((I < Part ? TileImage<Its, Vs>::bytes_for(capacity) : 0) + ...);
  }

  template <std::size_t... I>
  __device__ static Parts lay_out(std::byte* memory, int capacity, Zip<Its...> origin, int lead,
                                  cuda::std::index_sequence<I...> all) {
    return {TileImage<Its, Vs>(memory + bytes_before<I>(capacity, all), capacity,
                               cuda::std::get<I>(origin.parts), lead)...};
  }

  template <std::size_t... I>
  __device__ static Parts overlay(Layout layout, Zip<Its...> origin, cuda::std::index_sequence<I...>) {
    return {TileImage<Its, Vs>(cuda::std::get<I>(layout), cuda::std::get<I>(origin.parts))...};
  }

  template <class From, std::size_t... I>
  __device__ void set_fields(int i, const From& value, cuda::std::index_sequence<I...>) const {
    (cuda::std::get<I>(parts_).set(i, cuda::std::get<I>(value)), ...);
  }

  Parts parts_;
};

}  // namespace rowbench::detail
