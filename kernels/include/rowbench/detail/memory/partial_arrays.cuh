// The images of two parts of a zip that are not moved as an array is.
#pragma once

#include <rowbench/detail/memory/tile_image.cuh>
#include <rowbench/layouts.hpp>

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

/// Where an array begins, before which nothing may be read.
template <class T>
struct ArrayStart {
  const T* first;

  __device__ bool excludes(const T* item) const { return item < first; }
};

/// Where the last of its rows ends, which for a slice only the offsets say.
template <class T>
struct ArrayEnd {
  const T* first;
  VectorRows vectors;

  __device__ bool excludes(const T* item) const {
    return item >= first + vectors.rows.begin(vectors.rows.count()) * vectors.inner;
  }
};

/// An input that lies a line before or after its array, and so has one line past that edge.
template <class T, class Edge>
struct Lagged {
  const T* origin;
  Edge edge;

  __host__ __device__ Lagged operator+(std::int64_t n) const { return {origin + n, edge}; }
};

template <class T, class Edge>
struct ValueOfIterator<Lagged<T, Edge>> {
  using Type = T;
};

template <class T, class Edge>
class TileImage<Lagged<T, Edge>, T> : public TileImage<const T*> {
  using Whole = TileImage<const T*>;
  static constexpr bool is_behind = std::same_as<Edge, ArrayStart<T>>;

 public:
  __device__ TileImage(std::byte* memory, int capacity, Lagged<T, Edge> at, int lead = 0)
      : Whole(memory, capacity, at.origin, lead), at_(at) {}

  __device__ void load(int count, Loads& loads) const {
    const int outside = lines_outside(0, count, 1), skipped = is_behind ? outside : 0;
    Whole(this->layout() + skipped, at_.origin + skipped).load(count - outside, loads);
  }
  __device__ void load(Lines lines, Loads& loads) const {
    const int outside = lines_outside(0, lines.count, lines.stride), skipped = is_behind ? outside : 0;
    lines.count -= outside;
    Whole(this->layout() + skipped * lines.pitch, at_.origin + skipped * lines.stride).load(lines, loads);
  }
  __device__ void prefetch(std::int64_t ahead, int count) const {
    if (lines_outside(ahead, count, 1) == 0) Whole::prefetch(ahead, count);
  }

 private:
  __device__ int lines_outside(std::int64_t ahead, int count, std::int64_t stride) const {
    return count > 0 && at_.edge.excludes(at_.origin + ahead + (is_behind ? 0 : (count - 1) * stride)) ? 1
                                                                                                       : 0;
  }

  Lagged<T, Edge> at_;
};

}  // namespace rowbench::detail
