// What only a GPU shows.
#include "conformance/check/planted/planter.hpp"
#include "conformance/device/cuda.cuh"

namespace rowbench::suite {
namespace {

using Launch = Planter::Launch;

constexpr int blocks = 1024, threads = 256;

/// Right where `Offset` holds every offset in bytes.
template <class Offset>
__global__ void multiply_add(const float* a, const float* b, const float* c, float* out, std::int64_t count) {
  for (std::int64_t i = blockIdx.x * threads + threadIdx.x; i < count; i += blocks * threads) {
    out[static_cast<Offset>(i * sizeof(float)) / sizeof(float)] = a[i] + b[i] * c[i];
  }
}

template <class Offset = std::uint64_t>
void launch_multiply_add(const Launch& call, float* out) {
  multiply_add<Offset>
      <<<blocks, threads, 0, call.stream>>>(call.in(0), call.in(1), call.in(2), out, call.items());
}

__global__ void add_atomically(const float* in, std::int64_t count, float* total) {
  for (std::int64_t i = blockIdx.x * threads + threadIdx.x; i < count; i += blocks * threads)
    atomicAdd(total, in[i]);
}

}  // namespace

void plant_gpu_faults(Planter& planter) {
  const Planter::Target transform{"transform", "multiply_add", Type::f32, Processor::gpu};
  planter.plant("illegal_address", transform, [](const Launch& call) {
    launch_multiply_add(call, call.items() > 1000 ? nullptr : call.out());
  });
  planter.plant("synchronises", transform, {.capturable = true}, [](const Launch& call) {
    launch_multiply_add(call, call.out());
    require(cudaStreamSynchronize(call.stream));
  });
  planter.plant("atomic_order", {"transform_reduce", "sum", Type::f32, Processor::gpu},
                {.reproducible = true}, [](const Launch& call) {
                  require(cudaMemsetAsync(call.out(), 0, call.rows().count() * sizeof(float), call.stream));
                  for (std::int64_t row = 0; row < call.rows().count(); ++row) {
                    const std::int64_t begin = call.rows().begin(row);
                    add_atomically<<<blocks, threads, 0, call.stream>>>(
                        call.in() + begin, call.rows().end(row) - begin, call.out() + row);
                  }
                });
  Selection& huge =
      planter
          .plant("byte_offset_overflow", transform,
                 [](const Launch& call) { launch_multiply_add<std::uint32_t>(call, call.out()); })
          .selection;
  huge.suite = "full";
  huge.filter = huge_modifier;

  // These two are held to the oracle's answers.
  const std::vector<std::string> made_on_gpu{"1000x1000:gpu"};
  planter
      .plant("last_item_unwritten", transform,
             [](const Launch& call) {
               multiply_add<std::uint64_t><<<blocks, threads, 0, call.stream>>>(
                   call.in(0), call.in(1), call.in(2), call.out(), call.items() - 1);
             })
      .selection.shapes = made_on_gpu;
  planter
      .plant("input_used_as_scratch", transform,
             [](const Launch& call) {
               launch_multiply_add(call, call.out());
               launch_multiply_add(call, const_cast<float*>(call.in(2)));
             })
      .selection.shapes = made_on_gpu;
}

}  // namespace rowbench::suite
