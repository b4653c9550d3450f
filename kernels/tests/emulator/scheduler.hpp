// Runs a grid on one CPU thread, with a fiber for each CUDA thread. A thread runs until it meets a barrier, a
// warp's exchange or an atomic, and then a seeded choice says which runs next.
#pragma once

#include <vector_types.h>

#include <cstddef>
#include <functional>

// NOLINTBEGIN(readability-identifier-naming): CUDA's names.
inline uint3 threadIdx, blockIdx;
inline dim3 blockDim, gridDim;
// NOLINTEND(readability-identifier-naming)

namespace rowbench::emulator {

struct Launch {
  unsigned blocks, threads;
  unsigned resident_blocks;
  bool cooperative;
  std::function<void()> kernel;
};

/// Aborts with a report if no thread can go on.
void run(const Launch& launch);
/// The choices start from `ROWBENCH_TEST_SEED`, unless this is called.
void reseed(unsigned seed);
/// As sanitizers do for a kernel's mistake.
[[noreturn]] void abort_with(const char* message);

// The rest is for the threads of a kernel.

/// Whether `vote` held for any thread of the block.
bool block_barrier(bool vote = false);
unsigned arrive_at_grid_barrier();
void await_grid_barrier(unsigned arrival);

unsigned shuffle(unsigned lanes, unsigned value, unsigned source);
unsigned ballot(unsigned lanes, bool vote);

/// Lets other threads go first, often those of another block.
void yield();
/// Until `note_store` names that address, or no other thread can run.
void await_store(const void* address);
void note_store(const void* address);

/// The destination is garbage until the copy lands, which is at the latest in `await_copies`.
void start_copy(void* shared, const void* global, std::size_t bytes);
void commit_copies();
void await_copies();

/// The block's memory for the variable that `key` stands for. It starts as garbage.
void* shared_memory(const void* key, std::size_t bytes, std::size_t alignment);

}  // namespace rowbench::emulator
