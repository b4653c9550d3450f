#include <compiled/parts.hpp>
#include <omp.h>
#include <pthread.h>

#include <cstdlib>
#include <stdexcept>
#include <string>
#include <vector>

namespace rowbench::compiled {
namespace {

void add_best_for_cpu(Add add) {
  const char* const named =
      std::getenv("ROWBENCH_CPU");  // NOLINT(concurrency-mt-unsafe): nothing here sets one.
  const std::string most = named != nullptr && *named != 0 ? named : "avx512";
  if (most != "avx512" && most != "avx2" && most != "baseline")
    throw std::invalid_argument("ROWBENCH_CPU is '" + most + "'; the choices are avx512, avx2, baseline");
#if ROWBENCH_HAS_AVX
  const bool has_avx2 =
      __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
  if (most == "avx512" && has_avx2 && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
    return avx512::add_vector_kernels(add);
  if (most != "baseline" && has_avx2) return avx2::add_vector_kernels(add);
#endif
  baseline::add_vector_kernels(add);
}

std::vector<Kernel> all_kernels() {
  // GCC's OpenMP would hang in a child, waiting for threads that were not forked with it.
  pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);
  std::vector<Kernel> kernels;
  const auto add = [&](const Kernel& kernel) { kernels.push_back(kernel); };
  add_best_for_cpu(add);
  add_scalar_kernels(add);
  [&]<int... Number>(std::integer_sequence<int, Number...>) { (add_gpu_kernels<Number>(add), ...); }
  (std::make_integer_sequence<int, ROWBENCH_GPU_PARTS>{});
  return kernels;
}

void require_offsets(const Rows& rows) {
  if (!rows.ragged()) return;
  const auto at = [&](std::int64_t row) {
    return rows.offsets().width() == 4 ? static_cast<std::int32_t>(rows.begin(row)) : rows.begin(row);
  };
  if (at(0) != 0 || at(rows.count()) != rows.items()) {
    throw std::invalid_argument("offsets runs from " + std::to_string(at(0)) + " to " +
                                std::to_string(at(rows.count())) + ", and must run from 0 to " +
                                std::to_string(rows.items()));
  }
  for (std::int64_t row = 1; row <= rows.count(); ++row) {
    if (at(row) < at(row - 1))
      throw std::invalid_argument("offsets decreases at element " + std::to_string(row));
  }
}

}  // namespace

const Kernel* find(const Key& key) {
  static const std::vector<Kernel> kernels = all_kernels();
  const auto found = std::ranges::find(kernels, key, &Kernel::key);
  return found != kernels.end() ? &*found : nullptr;
}

bool run_checked(const Kernel& kernel, Call call, CUstream_st* stream,
                 host::Callback<std::size_t, void*&> allocate) {
  if constexpr (ROWBENCH_GPU_PARTS > 0) {
    if (kernel.key.on_gpu) return run_checked_on_gpu(kernel, call, stream, allocate);
  }
  require_offsets(call.shape.rows);
  require_offsets(call.other_rows);
  SparseStatus status{};
  call.status = &status;
  kernel.run(call, nullptr);
  return !status.unsorted;
}

}  // namespace rowbench::compiled
