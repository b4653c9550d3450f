#include <baselines/transform.cuh>
#include <rowbench/transform.cuh>

#include "conformance/primitives/parts.cuh"
#include "conformance/primitives/transform/variants.hpp"

namespace rowbench::suite::elementwise {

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
auto task_of(MultiplyAdd, const T* a, const T* b, const T* c, T* out) {
  return baselines::TransformTask{cuda::std::tuple(a, b, c), out, AddProduct{}};
}

template <class T>
auto task_of(MultiplyAddAndSum, const T* a, const T* b, const T* c, T* out, T* sum) {
  return baselines::TransformTask{cuda::std::tuple(a, b, c), thrust::make_zip_iterator(out, sum),
                                  AddProductAndSum{}};
}

template <class V>
cudaError_t run_tuned(V, const Rows& rows, const Execution& on, auto*... buffers) {
  const auto task = task_of(V{}, buffers...);
  return rowbench::transform(thrust::make_zip_iterator(task.inputs), task.out, rows.items(), task.function,
                             on);
}

template <class V, class T>
void provide_on_gpu(Catalog& catalog, V, Types<T>) {
  const Offers<Transform, V, T> offer{catalog};
  offer.tuned();
  offer.peer("thrust", [](auto& a, auto task) { return baselines::thrust_for_each(a, task); });
  offer.peer("cub_transform", [](auto& a, auto task) { return baselines::cub_transform(a, task); });
  offer.looped({}, [](auto& a, auto task) { return baselines::looped_transform(a, task); });
}

}  // namespace rowbench::suite::elementwise
