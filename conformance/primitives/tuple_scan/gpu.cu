#include <rowbench/tuple_scan.cuh>

#include "conformance/primitives/scans.cuh"
#include "conformance/primitives/tuple_scan/variants.hpp"

namespace rowbench::suite::tuple_scan {

template <class T>
auto pairs_in(T* first, T* second) {
  return thrust::make_zip_iterator(first, second);
}
template <class T>
auto pairs_in(T* pairs) {
  return reinterpret_cast<cuda::std::tuple<T, T>*>(pairs);
}

template <Kind Which, template <Kind, class> class Layout, class T>
auto task_of(PairSums<Which, Layout>, const T* x, const T* y, auto*... out) {
  if constexpr (Which == Kind::inclusive) {
    return baselines::ScanTask{pairs_in(x, y), pairs_in(out...), Fieldwise<Plus>{}};
  } else {
    return baselines::ScanTask{pairs_in(x, y), pairs_in(out...), Fieldwise<Plus>{},
                               cuda::std::tuple<T, T>(0, 0)};
  }
}

auto task_of(InclusiveAffineSoa, const auto* a, const auto* b, auto* products, auto* results) {
  return baselines::ScanTask{pairs_in(a, b), pairs_in(products, results), Affine{}};
}

template <class V>
cudaError_t run_tuned(V, const Rows& rows, const Execution& on, auto*... buffers) {
  if constexpr (const auto task = task_of(V{}, buffers...); decltype(task)::inclusive) {
    return inclusive_tuple_scan(task.in, task.out, rows, task.op, on);
  } else {
    return exclusive_tuple_scan(task.in, task.out, rows, task.init, task.op, on);
  }
}

template <class V, class T>
void provide_on_gpu(Catalog& catalog, V, Types<T>) {
  provide_scans<TupleScan, V, T>(catalog);
}

}  // namespace rowbench::suite::tuple_scan
