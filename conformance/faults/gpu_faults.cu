// What only a GPU shows.
#include "conformance/device/cuda.cuh"
#include "conformance/faults/planter.hpp"

namespace rowbench::suite {
namespace {

using Launch = Planter::Launch;
using Fate = PlantedFault::Fate;

constexpr int blocks = 1024, threads = 256;

/// Right where `Offset` holds every offset in bytes.
template <class Offset = std::uint64_t>
__global__ void multiply_add(const float* a, const float* b, const float* c, float* out, std::int64_t count) {
  for (std::int64_t i = blockIdx.x * threads + threadIdx.x; i < count; i += blocks * threads) {
    out[static_cast<Offset>(i * sizeof(float)) / sizeof(float)] = a[i] + b[i] * c[i];
  }
}

template <class Offset = std::uint64_t>
void launch_multiply_add(const Launch& call, float* out, cudaStream_t stream) {
  multiply_add<Offset><<<blocks, threads, 0, stream>>>(call.in(0), call.in(1), call.in(2), out, call.items());
}

__global__ void add_atomically(const float* in, std::int64_t count, float* total) {
  for (std::int64_t i = blockIdx.x * threads + threadIdx.x; i < count; i += blocks * threads)
    atomicAdd(total, in[i]);
}

__global__ void add_powers(const float* in, std::int64_t count, bool squares, double* total) {
  double sum = 0;
  for (std::int64_t i = blockIdx.x * threads + threadIdx.x; i < count; i += blocks * threads)
    sum += in[i] * (squares ? double{in[i]} : 1);
  atomicAdd(total, sum);
}

__global__ void narrow(const double* from, float* to) { *to = static_cast<float>(*from); }

/// Of one row.
void reduce_first(const Launch& call, std::int64_t count, bool squares) {
  auto* total = reinterpret_cast<double*>(call.memory);
  require(cudaMemsetAsync(total, 0, sizeof *total, call.stream));
  add_powers<<<blocks, threads, 0, call.stream>>>(call.in(), count, squares, total);
  narrow<<<1, 1, 0, call.stream>>>(total, call.out());
}

/// A stream that waits for the call's.
cudaStream_t fork_from(cudaStream_t stream) {
  static cudaStream_t side = nullptr;
  if (side == nullptr) require(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking));
  const Event forked;
  require(cudaEventRecord(forked, stream));
  require(cudaStreamWaitEvent(side, forked));
  return side;
}

/// Makes room for persisting lines in L2, and gives the policy that puts the first input there.
cudaAccessPolicyWindow pinning_window(const Launch& call) {
  require(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize,
                             device_attribute(cudaDevAttrMaxPersistingL2CacheSize)));
  return {const_cast<float*>(call.in()), call.items() * sizeof(float), 1, cudaAccessPropertyPersisting,
          cudaAccessPropertyStreaming};
}

void plant_stream_and_cache_faults(Planter& planter, const Planter::Target& transform) {
  planter.plant("omits_the_stream", transform, "omit the stream",
                [](const Launch& call) { launch_multiply_add(call, call.out(), nullptr); });
  planter
      .plant("omits_the_stream_later", transform, "omit the stream",
             [](const Launch& call) {
               launch_multiply_add(call, call.out(), call.number < 4 ? call.stream : nullptr);
             })
      .on("64x1000", Fate::fails_run);
  planter.plant("forks_and_never_joins", transform, "not joined",
                [](const Launch& call) { launch_multiply_add(call, call.out(), fork_from(call.stream)); });
  planter
      .plant("joins_only_a_part", transform, "not joined",
             [](const Launch& call) {
               const std::int64_t joined = call.items() / 4;
               multiply_add<><<<blocks, threads, 0, call.stream>>>(call.in(0), call.in(1), call.in(2),
                                                                   call.out(), joined);
               multiply_add<><<<blocks, threads, 0, fork_from(call.stream)>>>(
                   call.in(0) + joined, call.in(1) + joined, call.in(2) + joined, call.out() + joined,
                   call.items() - joined);
             })
      .on("16384x1000", Fate::fails_run);

  const std::string shape = "4096x1000";
  planter
      .plant("pins_by_the_stream", transform, "pins L2",
             [](const Launch& call) {
               const cudaStreamAttrValue policy{.accessPolicyWindow = pinning_window(call)};
               require(cudaStreamSetAttribute(call.stream, cudaStreamAttributeAccessPolicyWindow, &policy));
               launch_multiply_add(call, call.out(), call.stream);
             })
      .on(shape, Fate::is_marked);
  planter
      .plant("pins_by_the_launch", transform, "pins L2",
             [](const Launch& call) {
               cudaLaunchAttribute policy{.id = cudaLaunchAttributeAccessPolicyWindow};
               policy.val.accessPolicyWindow = pinning_window(call);
               const cudaLaunchConfig_t config{.gridDim = blocks,
                                               .blockDim = threads,
                                               .stream = call.stream,
                                               .attrs = &policy,
                                               .numAttrs = 1};
               require(cudaLaunchKernelEx(&config, multiply_add<>, call.in(0), call.in(1), call.in(2),
                                          call.out(), call.items()));
             })
      .on(shape, Fate::is_marked);
}

}  // namespace

void plant_gpu_faults(Planter& planter) {
  const Planter::Target transform{"transform", "multiply_add", Type::f32, Processor::gpu},
      sum{"transform_reduce", "sum", Type::f32, Processor::gpu};
  planter
      .plant("illegal_address", transform, "illegal memory access",
             [](const Launch& call) {
               launch_multiply_add(call, call.items() > 1000 ? nullptr : call.out(), call.stream);
             })
      .faults_the_gpu = true;
  planter.plant("synchronises", transform.promising({.capturable = true}), "graph capture",
                [](const Launch& call) {
                  launch_multiply_add(call, call.out(), call.stream);
                  require(cudaStreamSynchronize(call.stream));
                });
  planter.plant("atomic_order", sum.promising({.reproducible = true}), "reproducibility",
                [](const Launch& call) {
                  require(cudaMemsetAsync(call.out(), 0, call.rows().count() * sizeof(float), call.stream));
                  for (std::int64_t row = 0; row < call.rows().count(); ++row) {
                    const std::int64_t begin = call.rows().begin(row);
                    add_atomically<<<blocks, threads, 0, call.stream>>>(
                        call.in() + begin, call.rows().end(row) - begin, call.out() + row);
                  }
                });
  planter
      .plant("last_item_unwritten", transform, "column 999",
             [](const Launch& call) {
               multiply_add<><<<blocks, threads, 0, call.stream>>>(call.in(0), call.in(1), call.in(2),
                                                                   call.out(), call.items() - 1);
             })
      .on("1000x1000:gpu");
  planter
      .plant("input_used_as_scratch", transform, "changed element",
             [](const Launch& call) {
               launch_multiply_add(call, call.out(), call.stream);
               launch_multiply_add(call, const_cast<float*>(call.in(2)), call.stream);
             })
      .on("1000x1000:gpu");
  plant_stream_and_cache_faults(planter, transform);

  const std::string huge = "1x1073741825:" + std::string(huge_modifier);
  planter
      .plant("byte_offset_overflow", transform, "whole numbers",
             [](const Launch& call) { launch_multiply_add<std::uint32_t>(call, call.out(), call.stream); })
      .on(huge);
  planter
      .plant("huge_row_loses_its_last", {"transform_reduce", "sum_squares", Type::f32, Processor::gpu},
             "row ends", [](const Launch& call) { reduce_first(call, call.items() / 4 * 4, true); })
      .on(huge);
  planter
      .plant("count_kept_in_a_float", sum, "whole numbers",
             [](const Launch& call) {
               reduce_first(call, static_cast<std::int64_t>(static_cast<float>(call.items())), false);
             })
      .on(huge);
}

}  // namespace rowbench::suite
