// Sums use the standard operator, which CUB is tuned for.
#include <cuda/std/functional>

#include <baselines/cub_reproducible_scan.cuh>
#include <baselines/reduce_terms.cuh>
#include <rowbench/scan.cuh>

#include "conformance/primitives/scan/variants.hpp"
#include "conformance/primitives/scans.cuh"

namespace rowbench::suite::scan {

using baselines::ScanTask;

auto task_of(InclusiveSum, const auto* in, auto* out) { return ScanTask{in, out, cuda::std::plus<>{}}; }
auto task_of(InclusiveMax, const auto* in, auto* out) { return ScanTask{in, out, Maximum{}}; }
auto task_of(InclusiveMin, const auto* in, auto* out) { return ScanTask{in, out, Minimum{}}; }
auto task_of(InclusiveRanges, const auto* in, auto* out, std::int32_t* flag) {
  return ScanTask{in, out, JoinRanges{flag, false}};
}
auto task_of(InclusiveProduct, const auto* in, auto* out) { return ScanTask{in, out, Times{}}; }
auto task_of(ReverseInclusiveSum, auto*... buffers) { return task_of(InclusiveSum{}, buffers...); }

template <class T>
auto task_of(ExclusiveSum, const T* in, T* out) {
  return ScanTask{in, out, cuda::std::plus<>{}, T(0)};
}
auto task_of(ReverseExclusiveSum, auto*... buffers) { return task_of(ExclusiveSum{}, buffers...); }

template <class T>
auto task_of(LogCumSumExp, const T* in, T* out) {
  return ScanTask{in, out, baselines::LogAddExp<T>{}};
}

template <class V, class T>
void provide_on_gpu(Catalog& catalog, V, Types<T>) {
  provide_scans<Scan, V, T>(catalog);
  if constexpr (std::same_as<V, InclusiveRanges>) {
    Offers<Scan, V, T>{catalog}.template tuned<compiled::Reach::all()>(
        [](const auto& rows, const Execution& on, const T* in, T* out, std::int32_t* flag) {
          return rowbench::inclusive_scan(in, out, rows, JoinRanges{flag, false}, on);
        });
  }
#if ROWBENCH_HAS_CUB_REPRODUCIBLE
  if constexpr (std::floating_point<T> && (std::same_as<V, InclusiveSum> || std::same_as<V, ExclusiveSum>)) {
    Implementation reproducible = baseline_named("cub_reproducible");
    reproducible.promises.reproducible = true;
    reproducible.takes = [](const Shape& shape) {
      return shape.kind == Shape::Kind::regular && shape.expected_rows() == 1;
    };
    Offers<Scan, V, T>{catalog}.peer(
        reproducible, [](auto& a, auto task) { return baselines::cub_reproducible_scan(a, task); });
  }
#endif
}

}  // namespace rowbench::suite::scan
