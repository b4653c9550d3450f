#pragma once

#include <compiled/gpu/offer.cuh>

#include <rowbench/operators.cuh>
#include <rowbench/transform.cuh>

namespace rowbench::compiled {

struct AddProduct {
  template <class T>
  __host__ __device__ T operator()(T a, T b, T c) const {
    using Wide = detail::Widened<T>;
    return static_cast<T>(Plus{}(static_cast<Wide>(a), Times{}(static_cast<Wide>(b), static_cast<Wide>(c))));
  }
};

struct AddProductAndSum {
  template <class T>
  __host__ __device__ cuda::std::tuple<T, T> operator()(T a, T b, T c) const {
    using Wide = detail::Widened<T>;
    const Wide sum = Plus{}(Plus{}(static_cast<Wide>(a), static_cast<Wide>(b)), static_cast<Wide>(c));
    return {AddProduct{}(a, b, c), static_cast<T>(sum)};
  }
};

template <class T>
void add_transforms(Add add) {
  const GpuOffer<T, Reach{}, Signed<T>> offer{add};
  offer("transform/multiply_add", [](const auto& c) {
    return transform(thrust::make_zip_iterator(c.in(0), c.in(1), c.in(2)), c.out(0), c.rows.items(),
                     AddProduct{}, c.on);
  });
  offer("transform/multiply_add_and_sum", [](const auto& c) {
    return transform(thrust::make_zip_iterator(c.in(0), c.in(1), c.in(2)),
                     thrust::make_zip_iterator(c.out(0), c.out(1)), c.rows.items(), AddProductAndSum{}, c.on);
  });
}

}  // namespace rowbench::compiled
