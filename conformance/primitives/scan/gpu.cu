// Sums use the standard operator, which CUB is tuned for.
#include <cuda/std/functional>

#include <baselines/cub_reproducible_scan.cuh>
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

template <class T>
auto task_of(ExclusiveSum, const T* in, T* out) {
  return ScanTask{in, out, cuda::std::plus<>{}, T(0)};
}

template <class V>
cudaError_t run_tuned(V, const Rows& rows, const Execution& on, auto*... buffers) {
  if constexpr (const auto task = task_of(V{}, buffers...); decltype(task)::inclusive) {
    return inclusive_scan(task.in, task.out, rows, task.op, on);
  } else {
    return exclusive_scan(task.in, task.out, rows, task.init, task.op, on);
  }
}

template <class V, class T>
void provide_on_gpu(Catalog& catalog, V, Types<T>) {
  provide_scans<Scan, V, T>(catalog);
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
