#include <thrust/iterator/discard_iterator.h>

#include <baselines/recurrence_gradients.cuh>

#include "conformance/primitives/scans.cuh"
#include "conformance/primitives/tuple_scan/recurrences.hpp"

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
auto task_of(ReverseAffineSoa, auto*... buffers) { return task_of(InclusiveAffineSoa{}, buffers...); }
auto task_of(Recurrence, const auto* a, const auto* b, auto* h) {
  return baselines::ScanTask{pairs_in(a, b), thrust::make_zip_iterator(thrust::make_discard_iterator(), h),
                             Affine{}};
}
auto task_of(RecurrenceBackward, auto*... buffers) { return baselines::GradientArrays{buffers...}; }

template <class V, class T>
void provide_on_gpu(Catalog& catalog, V, Types<T>) {
  provide_scans<TupleScan, V, T>(catalog);
}

template <class T>
void provide_on_gpu(Catalog& catalog, RecurrenceBackward, Types<T>) {
  const Offers<TupleScan, RecurrenceBackward, T> offer{catalog};
  const auto through = [](auto route) {
    return [=](auto& a, auto arrays) {
      const Arguments reversed = as_packed(a, true);
      return route(reversed,
                   baselines::gradient_task(reversed, arrays, places_of(a, true), a.layout.is_strided()));
    };
  };
  offer.peer("cub_by_key", every_layout(),
             through([](const auto& a, auto task) { return baselines::cub_scan_by_key(a, task); }));
  offer.looped(every_layout(),
               through([](const auto& a, auto task) { return baselines::looped_scan(a, task); }));
}

}  // namespace rowbench::suite::tuple_scan
