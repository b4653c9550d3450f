#pragma once

#include "../scheduler.hpp"

inline void __pipeline_memcpy_async(void* shared, const void* global, std::size_t bytes) {
  rowbench::emulator::start_copy(shared, global, bytes);
}
inline void __pipeline_commit() { rowbench::emulator::commit_copies(); }
inline void __pipeline_wait_prior(int batches_left) {
  if (batches_left != 0) rowbench::emulator::abort_with("only a wait for all batches is emulated");
  rowbench::emulator::await_copies();
}
