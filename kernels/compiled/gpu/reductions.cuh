#pragma once

#include <compiled/gpu/offer.cuh>

#include <rowbench/canonical.cuh>
#include <rowbench/transform_reduce.cuh>

namespace rowbench::compiled {

struct Square {
  template <class T>
  __device__ T operator()(T value) const {
    return Times{}(value, value);
  }
};

/// An output iterator that divides each sum by its row's length before it is rounded to T.
template <class T>
struct Means {
  using value_type = detail::Widened<T>;
  using difference_type = std::int64_t;
  using reference = Means;
  using pointer = void;
  using iterator_category = std::random_access_iterator_tag;

  T* out;
  host::Shape shape;
  std::int64_t index = 0;

  __host__ __device__ Means operator+(std::int64_t n) const { return {out, shape, index + n}; }
  __host__ __device__ Means operator[](std::int64_t n) const { return *this + n; }
  __device__ void operator=(value_type sum) const {
    const Rows& rows = shape.rows;
    const std::int64_t row = rows.ragged() ? index / shape.inner : 0;
    out[index] = static_cast<T>(sum / static_cast<value_type>(rows.begin(row + 1) - rows.begin(row)));
  }
};

template <class T>
void add_reductions(Add add) {
  using Wide = detail::Widened<T>;
  using Limits = cuda::std::numeric_limits<Wide>;
  using Zero = detail::Widened<Signed<T>>;
  constexpr Reach usual = usual_reach<T> & Reach::strided(), leading = leading_reach<T> & Reach::strided();
  const GpuOffer<T, usual> offer{add};
  GpuOffer<T, leading, Signed<T>>{add}("transform_reduce/sum", [](const auto& c) {
    return reduce(c.in(0), c.out(0), c.rows, Zero{}, Plus{}, c.on);
  });
  offer("transform_reduce/min", [](const auto& c) {
    return reduce(c.in(0), c.out(0), c.rows, Float<T> ? Limits::infinity() : Limits::max(), Minimum{}, c.on);
  });
  offer("transform_reduce/max", [](const auto& c) {
    return reduce(c.in(0), c.out(0), c.rows,
                  Float<T> ? static_cast<Wide>(0 - Limits::infinity()) : Limits::lowest(), Maximum{}, c.on);
  });
  offer("transform_reduce/argmax",
        [](const auto& c) { return argmax(c.in(0), c.template out<std::int64_t>(0), c.rows, c.on); });
  if constexpr (Usual<T> || std::same_as<T, u64>)
    GpuOffer<T, usual & Reach{.axis = true}>{add}("transform_reduce/argmin", [](const auto& c) {
      return argmin(c.in(0), c.template out<std::int64_t>(0), c.rows, c.on);
    });

  if constexpr (!std::same_as<T, f16>) {  // A long row's products overflow it.
    const GpuOffer<T, std::same_as<T, i64> ? Reach{} : usual, Signed<T>> wrapping{add};
    wrapping("transform_reduce/sum_squares", [](const auto& c) {
      return transform_reduce(c.in(0), c.out(0), c.rows, Zero{}, Plus{}, Square{}, c.on);
    });
    wrapping("transform_reduce/dot", [](const auto& c) {
      return transform_reduce(thrust::make_zip_iterator(c.in(0), c.in(1)), c.out(0), c.rows, Zero{}, Plus{},
                              Times{}, c.on);
    });
    if constexpr (Float<T>) {
      const auto in_order = canonical_offer<T, usual>(add);
      in_order("transform_reduce/sum_squares", [](const auto& c) {
        return canonical::transform_reduce(c.in(0), c.out(0), c.rows, Zero{}, Plus{}, Square{}, c.on);
      });
      in_order("transform_reduce/dot", [](const auto& c) {
        return canonical::transform_reduce(thrust::make_zip_iterator(c.in(0), c.in(1)), c.out(0), c.rows,
                                           Zero{}, Plus{}, Times{}, c.on);
      });
    }
  }
  if constexpr (Float<T>) {
    offer("transform_reduce/logsumexp",
          [](const auto& c) { return logsumexp(c.in(0), c.out(0), c.rows, c.on); });
    offer("transform_reduce/mean_variance",
          [](const auto& c) { return mean_variance(c.in(0), c.out(0), c.out(1), c.rows, c.on); });
    GpuOffer<T, usual & of_arrays>{add}("transform_reduce/mean", [](const auto& c) {
      return reduce(c.in(0), Means<T>{c.out(0), c.shape}, c.rows, Zero{}, Plus{}, c.on);
    });
    canonical_offer<T, std::same_as<T, f16> ? Reach{} : leading>(add)(
        "transform_reduce/sum",
        [](const auto& c) { return canonical::reduce(c.in(0), c.out(0), c.rows, Zero{}, Plus{}, c.on); });
  }
}

}  // namespace rowbench::compiled
