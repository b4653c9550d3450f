// The emulator shows the faults that it is for.
#include <cooperative_groups.h>
#include <cuda/atomic>
#include <cuda_pipeline_primitives.h>
#include <gtest/gtest.h>

#include <set>
#include <vector>

#include "device.hpp"

namespace rowbench::emulator {
namespace {

using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;

struct alignas(16) Cell {
  int value;
};

/// What `kernel(result)` leaves in `result`, over many seeds.
std::set<int> results_of(unsigned blocks, unsigned threads, void (*kernel)(int&)) {
  std::set<int> results;
  for (unsigned seed = 0; seed < 40; ++seed) {
    reseed(seed);
    int result = 0;
    run({blocks, threads, blocks, true, [&] { kernel(result); }});
    results.insert(result);
  }
  return results;
}

template <bool HasBarrier>
void pass_through_shared_memory(int& result) {
  if (threadIdx.x == 0) shared<Cell>().value = 7;
  if (HasBarrier) __syncthreads();
  if (threadIdx.x == 63) result = shared<Cell>().value;
}

TEST(Emulator, ShowsAMissingBarrier) {
  EXPECT_EQ(results_of(1, 64, pass_through_shared_memory<true>), std::set{7});
  EXPECT_GT(results_of(1, 64, pass_through_shared_memory<false>).size(), 1);
}

template <bool WaitsFirst>
void copy_asynchronously(int& result) {
  static const Cell source{7};
  __pipeline_memcpy_async(&shared<Cell>(), &source, sizeof source);
  __pipeline_commit();
  if (WaitsFirst) __pipeline_wait_prior(0);
  result = shared<Cell>().value;
  __pipeline_wait_prior(0);
}

TEST(Emulator, ShowsAReadBeforeACopyHasLanded) {
  EXPECT_EQ(results_of(1, 1, copy_asynchronously<true>), std::set{7});
  EXPECT_GT(results_of(1, 1, copy_asynchronously<false>).size(), 1);
}

TEST(Emulator, GivesBlocksThatRunTogetherTheirOwnSharedMemory) {
  const auto add_numbers = [](int& sum) {
    shared<Cell>().value = static_cast<int>(blockIdx.x);
    const auto grid = cooperative_groups::this_grid();
    grid.barrier_wait(grid.barrier_arrive());
    atomicAdd(&sum, shared<Cell>().value);
  };
  EXPECT_EQ(results_of(5, 1, add_numbers), std::set{10});
}

TEST(Emulator, RepeatsAnOrderFromItsSeed) {
  const auto order = [](unsigned seed) {
    std::vector<unsigned> threads;
    reseed(seed);
    run({4, 40, 3, false, [&] { threads.push_back(blockIdx.x * blockDim.x + threadIdx.x); }});
    return threads;
  };
  EXPECT_EQ(order(1), order(1));
  EXPECT_NE(order(1), order(2));
}

TEST(Emulator, ReportsADeadlock) {
  std::vector<int> is_done(50);
  const auto await_block_before = [&] {
    while (blockIdx.x > 0 && Flag(is_done[blockIdx.x - 1]).load(cuda::memory_order_relaxed) == 0) {
    }
    Flag(is_done[blockIdx.x]).store(1, cuda::memory_order_relaxed);
  };
  const auto launch_often = [&](unsigned resident_blocks) {
    for (int i = 0; i < 40; ++i, is_done.assign(50, 0))
      run({50, 1, resident_blocks, false, await_block_before});
  };
  launch_often(50);
  EXPECT_DEATH(launch_often(2), "1 poll.*deadlock");
  EXPECT_DEATH(run({1, 32, 1, false, [] { threadIdx.x == 0 ? __syncthreads() : __syncwarp(); }}),
               "1 are at its barrier.*deadlock");
}

}  // namespace
}  // namespace rowbench::emulator
