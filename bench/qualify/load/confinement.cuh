// Running unchanged kernels on chosen SMs. One block of `occupy` lands on each SM and takes all its shared
// memory, and before sm_80 all its threads, so that no other block fits beside it. Those on the chosen SMs
// then leave, and the others stay until the work is done.
#pragma once

#include "bench/qualify/load/rig.hpp"
#include "conformance/device/cuda.cuh"

namespace rowbench::suite::load {
namespace {

__device__ unsigned sm_number() {
  unsigned number;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(number));
  return number;
}

struct SmSet {
  static constexpr int capacity = 1024;
  unsigned words[capacity / 32];

  __host__ __device__ bool has(unsigned sm) const { return (words[sm / 32] >> sm % 32 & 1) != 0; }
  __device__ void add_mine() { atomicOr(&words[sm_number() / 32], 1U << sm_number() % 32); }

  Sms members() const {
    Sms sms;
    for (int sm = 0; sm < capacity; ++sm) {
      if (has(sm)) sms.push_back(sm);
    }
    return sms;
  }
};

struct Occupation {
  unsigned arrived, is_over, timed_out;
  SmSet occupied, probed;
};

constexpr int occupying_threads = 1024;

__global__ void __launch_bounds__(occupying_threads)
    occupy(Occupation* state, const __grid_constant__ SmSet chosen, volatile unsigned* all_arrived) {
  constexpr std::uint64_t patience_ns = 1'500'000'000;  // Under a display's watchdog.
  if (threadIdx.x == 0) {
    const std::uint64_t start = global_time();
    const auto wait_for = [&](const volatile unsigned& word, unsigned value) {
      while (word != value && global_time() - start < patience_ns) __nanosleep(500);
      if (word != value) state->timed_out = 1;
    };
    state->occupied.add_mine();
    if (atomicAdd(&state->arrived, 1) + 1 == gridDim.x) *all_arrived = 1;
    wait_for(state->arrived, gridDim.x);
    if (!chosen.has(sm_number())) wait_for(state->is_over, 1);
  }
  __syncthreads();
}

/// It needs the least that any kernel can, so an SM that it cannot reach is closed to all.
__global__ void probe(Occupation* state) { state->probed.add_mine(); }

__global__ void end_occupation(Occupation* state) { state->is_over = 1; }

/// Loading a kernel waits for the running ones, so any that is to run confined must be loaded before.
void load_kernels(auto*... kernels) {
  cudaFuncAttributes attributes;
  (require(cudaFuncGetAttributes(&attributes, kernels), "loading a kernel"), ...);
}

class Confinement {
 public:
  explicit Confinement(cudaStream_t stream) : stream_(stream) {
    require(cudaStreamCreateWithFlags(beside_.receive(), cudaStreamNonBlocking), "creating a stream");
    require(cudaMalloc(state_.receive(), sizeof(Occupation)), "allocating GPU memory");
    require(cudaMallocHost(all_arrived_.receive(), sizeof(unsigned)), "allocating pinned memory");
    require(cudaFuncSetAttribute(occupy, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes_),
            "reserving shared memory");
    load_kernels(probe, end_occupation);
    SmSet all;
    std::ranges::fill(all.words, ~0U);
    sms_ = run(all, [] {}).occupied.members();
  }

  /// Those that this process can reach.
  const Sms& sms() const { return sms_; }

  bool confine(const Sms& only, const std::function<void()>& enqueue) {
    SmSet chosen{};
    for (const int sm : only) chosen.words[sm / 32] |= 1U << sm % 32;
    const Occupation outcome = run(chosen, enqueue);
    return outcome.timed_out == 0 && std::ranges::includes(chosen.members(), outcome.probed.members());
  }

 private:
  Occupation run(const SmSet& chosen, const std::function<void()>& enqueue) {
    require(cudaMemsetAsync(state_, 0, sizeof(Occupation), stream_), "filling GPU memory");
    require(cudaStreamSynchronize(stream_), "work on the GPU");
    volatile unsigned& all_arrived = *all_arrived_;
    all_arrived = 0;
    occupy<<<count_, occupying_threads, shared_bytes_, beside_>>>(state_, chosen, all_arrived_);
    require(cudaGetLastError(), "occupying the SMs");
    while (all_arrived == 0 && cudaStreamQuery(beside_) == cudaErrorNotReady) {
    }
    probe<<<4 * count_, 1, 0, stream_>>>(state_);
    enqueue();
    end_occupation<<<1, 1, 0, stream_>>>(state_);
    require(cudaDeviceSynchronize(), "work on the GPU");
    Occupation outcome;
    require(cudaMemcpy(&outcome, state_, sizeof outcome, cudaMemcpyDeviceToHost), "a transfer");
    return outcome;
  }

  cudaStream_t stream_;
  int count_ = device_attribute(cudaDevAttrMultiProcessorCount);
  int shared_bytes_ = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  Owned<cudaStream_t, cudaStreamDestroy> beside_;
  Owned<Occupation*, cudaFree> state_;
  Owned<unsigned*, cudaFreeHost> all_arrived_;
  Sms sms_;
};

}  // namespace
}  // namespace rowbench::suite::load
