#include <compiled/gpu/transforms.cuh>

#include <baselines/transform.cuh>

#include "conformance/primitives/parts.cuh"
#include "conformance/primitives/transform/variants.hpp"

namespace rowbench::suite::elementwise {

template <class T>
auto task_of(MultiplyAdd, const T* a, const T* b, const T* c, T* out) {
  return baselines::TransformTask{cuda::std::tuple(a, b, c), out, compiled::AddProduct{}};
}

template <class T>
auto task_of(MultiplyAddAndSum, const T* a, const T* b, const T* c, T* out, T* sum) {
  return baselines::TransformTask{cuda::std::tuple(a, b, c), thrust::make_zip_iterator(out, sum),
                                  compiled::AddProductAndSum{}};
}

template <class V, class T>
void provide_on_gpu(Catalog& catalog, V, Types<T>) {
  const Offers<Transform, V, T> offer{catalog};
  offer.peer("thrust", [](auto& a, auto task) { return baselines::thrust_for_each(a, task); });
  offer.peer("cub_transform", [](auto& a, auto task) { return baselines::cub_transform(a, task); });
  offer.looped({}, [](auto& a, auto task) { return baselines::looped_transform(a, task); });
}

}  // namespace rowbench::suite::elementwise
