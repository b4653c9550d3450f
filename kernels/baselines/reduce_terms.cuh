// The terms and operators by which the peers compute what they have no call for.
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <baselines/places.cuh>
#include <rowbench/detail/core/reductions.cuh>
#include <rowbench/rows.hpp>

namespace rowbench::baselines {

struct Square {
  template <class T>
  __host__ __device__ T operator()(T value) const {
    return Times{}(value, value);
  }
};

auto terms_by_index(auto term_at) {
  return thrust::make_transform_iterator(thrust::counting_iterator<int>(0), term_at);
}

template <class T>
struct ProductAt {
  const T *a, *b;

  __host__ __device__ T operator()(int i) const { return Times{}(a[i], b[i]); }
};

template <class T>
struct Candidate {
  static constexpr int nowhere = INT32_MAX;
  T value;
  int index;

  struct At {
    const T* values;

    __host__ __device__ Candidate operator()(int i) const { return {values[i], i}; }
  };
  struct Better {
    __host__ __device__ Candidate operator()(const Candidate& a, const Candidate& b) const {
      const bool a_is_nan = a.value != a.value, b_is_nan = b.value != b.value;
      if (a.value == b.value || (a_is_nan && b_is_nan)) return a.index < b.index ? a : b;
      return a_is_nan || a.value > b.value ? a : b;
    }
  };
  struct Column {
    Places places;  ///< Of strided rows.

    __device__ std::int64_t operator()(const Candidate& best, const Rows& rows, int row) const {
      if (best.index == nowhere) return -1;
      return places.slab == 1 ? best.index - rows.begin(row)
                              : (best.index - places(rows.begin(row))) / places.inner;
    }
  };
};

template <class T>
struct ScaledSums : detail::LogSumExpReduction<T> {
  using Total = detail::ScaledSum<T>;

  struct Term {
    __host__ __device__ Total operator()(T value) const { return ScaledSums::term(value, 0); }
  };
  struct Close {
    __device__ T operator()(const Total& total, const Rows&, int) const { return ScaledSums::close(total); }
  };
};

/// Its identity has a count of 0. The mean is the result, and the variance is written on the way.
template <class T>
struct PooledMoments : detail::MeanVarianceReduction<T> {
  using Total = detail::Moments<T>;

  struct Term {
    __host__ __device__ Total operator()(T value) const { return {1, value, 0}; }
  };
  struct PoolAny : PooledMoments::Pool {
    __device__ Total operator()(const Total& a, const Total& b) const {
      return b.count == 0 ? a : a.count == 0 ? b : PooledMoments::Pool::operator()(a, b);
    }
  };
  struct Close {
    T* variances;

    __device__ T operator()(const Total& total, const Rows&, int row) const {
      const auto [mean, variance] = total.count == 0 ? PooledMoments::empty() : PooledMoments::close(total);
      variances[row] = variance;
      return mean;
    }
  };
};

template <class T>
struct LogAddExp {
  __device__ T operator()(T a, T b) const {
    using Sums = detail::LogSumExpReduction<T>;
    return static_cast<T>(detail::RunningScaledSum<T>(typename Sums::Rescale{}({a, 1}, {b, 1})));
  }
};

}  // namespace rowbench::baselines
