// The images of two parts of a zip that are not moved as an array is.
#pragma once

#include <rowbench/detail/memory/tile_image.cuh>

namespace rowbench::detail {

template <class T, class V>
class TileImage<Unused<T>, V> {
 public:
  using Value = T;
  using Layout = T*;
  static constexpr int item_bytes = 0, narrowest_bytes = sizeof(T);

  __host__ __device__ static constexpr int bytes_for(int) { return 0; }
  __device__ TileImage(const auto&...) {}
  __device__ void set(int, const auto&) const {}
  __device__ void store(const auto&, int) const {}
};

/// An input that begins a line before its array does. Nothing before `first` is read.
template <class T>
struct Lagged {
  const T *origin, *first;

  __host__ __device__ Lagged operator+(std::int64_t n) const { return {origin + n, first}; }
};

template <class T>
struct ValueOfIterator<Lagged<T>> {
  using Type = T;
};

template <class T>
class TileImage<Lagged<T>, T> : public TileImage<const T*> {
  using Whole = TileImage<const T*>;

 public:
  __device__ TileImage(std::byte* memory, int capacity, Lagged<T> at, int lead = 0)
      : Whole(memory, capacity, at.origin, lead), at_(at) {}

  __device__ void load(int count, Loads& loads) const {
    const int skipped = at_.origin < at_.first && count > 0 ? 1 : 0;
    Whole(this->layout() + skipped, at_.origin + skipped).load(count - skipped, loads);
  }
  __device__ void load(Lines lines, Loads& loads) const {
    const int skipped = at_.origin < at_.first && lines.count > 0 ? 1 : 0;
    lines.count -= skipped;
    Whole(this->layout() + skipped * lines.pitch, at_.origin + skipped * lines.stride).load(lines, loads);
  }
  __device__ void prefetch(std::int64_t ahead, int count) const {
    if (at_.origin + ahead >= at_.first) Whole::prefetch(ahead, count);
  }

 private:
  Lagged<T> at_;
};

}  // namespace rowbench::detail
