// Each variant as the baselines take it: terms, and a commutative operator with its identity.
#pragma once

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <baselines/reduce_task.cuh>
#include <rowbench/detail/core/reductions.cuh>

#include "conformance/primitives/transform_reduce/terms.cuh"

namespace rowbench::suite {

template <class TermAt>
auto terms_by_index(TermAt term_at) {
  return thrust::make_transform_iterator(thrust::counting_iterator<int>(0), term_at);
}

template <class T>
struct ProductAt {
  const T *a, *b;

  __host__ __device__ T operator()(int i) const { return Times{}(a[i], b[i]); }
};

template <class T>
struct Argmax {
  struct Candidate {
    T value;
    int index;
  };
  static constexpr int nowhere = INT32_MAX;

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
    __device__ std::int64_t operator()(const Candidate& best, const Rows& rows, int row) const {
      return best.index == nowhere ? -1 : best.index - rows.begin(row);
    }
  };
};

template <class T>
struct LogSumExp {
  using Reduction = detail::LogSumExpReduction<T>;
  using Total = typename Reduction::Total;

  struct Term {
    __host__ __device__ Total operator()(T value) const { return Reduction::term(value, 0); }
  };
  struct Close {
    __device__ T operator()(const Total& total, const Rows&, int) const { return Reduction::close(total); }
  };
};

template <class Op>
struct ReductionOf {
  template <class T>
  auto operator()(Tag<T>, const Arguments& a) const {
    return baselines::ReduceTask{a.input<T>(), a.output<T>(), identity_of<Op, T>(), Op{}};
  }
};

/// Only for routes that keep the order.
inline constexpr auto range_reduction = []<class T>(Tag<T>, const Arguments& a) {
  return baselines::ReduceTask{a.input<T>(), a.output<T>(), T{0}, JoinRanges::reporting_to(a)};
};

/// Sums use the standard operator, which is the one that CUB is tuned for.
inline constexpr auto for_each_reduction = [](auto visit) {
  using baselines::ReduceTask;
  using Sum = cuda::std::plus<>;
  using Floats = Types<float, double>;
  const Coverage<Types<>> common{};
  visit("sum", Coverage<Types<>, AllGpuTypes>{}, ReductionOf<Sum>{});
  visit("min", common, ReductionOf<Minimum>{});
  visit("max", common, ReductionOf<Maximum>{});
  visit("sum_squares", common, []<class T>(Tag<T>, const Arguments& a) {
    return ReduceTask{thrust::make_transform_iterator(a.input<T>(), Square{}), a.output<T>(), T{0}, Sum{}};
  });
  visit("dot", common, []<class T>(Tag<T>, const Arguments& a) {
    return ReduceTask{terms_by_index(ProductAt<T>{a.input<T>(0), a.input<T>(1)}), a.output<T>(), T{0}, Sum{}};
  });
  visit("argmax", common, []<class T>(Tag<T>, const Arguments& a) {
    using A = Argmax<T>;
    return ReduceTask{terms_by_index(typename A::At{a.input<T>()}), a.output<std::int64_t>(),
                      typename A::Candidate{identity_of<Maximum, T>(), A::nowhere}, typename A::Better{},
                      typename A::Column{}};
  });
  visit("logsumexp", Coverage<Types<>, Floats, Floats>{}, []<class T>(Tag<T>, const Arguments& a) {
    using L = LogSumExp<T>;
    return ReduceTask{thrust::make_transform_iterator(a.input<T>(), typename L::Term{}), a.output<T>(),
                      typename L::Total{L::Reduction::empty(), 0}, typename L::Reduction::Rescale{},
                      typename L::Close{}};
  });
};

}  // namespace rowbench::suite
