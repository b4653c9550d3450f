#pragma once

#include <compiled/gpu/offer.cuh>

#include <rowbench/sparse_sum.cuh>

namespace rowbench::compiled {

template <class Index>
struct SparseSum {
  cudaError_t operator()(const auto& c) const {
    const SparseRows a{c.rows, c.template in<Index>(0), c.in(1)},
        b{c.other_rows, c.template in<Index>(2), c.in(3)};
    const SparseBuffers result{c.template out<Index>(1), c.out(2), a.rows.items() + b.rows.items()};
    Index* const offsets = c.template out<Index>(0);
    return c.columns == Columns::repeating
               ? sparse_sum<Columns::repeating>(a, b, offsets, result, c.status, Plus{}, c.on)
               : sparse_sum(a, b, offsets, result, c.status, Plus{}, c.on);
  }
};

template <class T>
void add_sparse_sums(Add add) {
  if constexpr (std::is_arithmetic_v<T>)
    GpuOffer<T, Reach{}, Signed<T>>{add, false, "i32"}("sparse_sum/add", SparseSum<std::int32_t>{});
  if constexpr (OneOf<T, f32, f64, i64>)
    GpuOffer<T, Reach{}>{add, false, "i64"}("sparse_sum/add", SparseSum<std::int64_t>{});
}

}  // namespace rowbench::compiled
