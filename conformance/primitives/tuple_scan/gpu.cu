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
auto task_of(ReverseAffineSoa, auto*... buffers) { return task_of(InclusiveAffineSoa{}, buffers...); }

template <class V>
cudaError_t run_tuned(V, const auto& rows, const Execution& on, auto*... buffers) {
  return run_scan<V>(task_of(V{}, buffers...), rows, on);
}

template <class V>
cudaError_t run_canonical(V, const auto& rows, const Execution& on, auto*... buffers) {
  using Op =
      std::conditional_t<V::canonical_terms == CanonicalTerms::steps, canonical::Affine, Fieldwise<Plus>>;
  return run_canonical_scan<V>(task_of(V{}, buffers...), Op{}, rows, on);
}

template <class V, class T>
void provide_on_gpu(Catalog& catalog, V, Types<T>) {
  provide_scans<TupleScan, V, T>(catalog);
}

}  // namespace rowbench::suite::tuple_scan
