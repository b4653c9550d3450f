// Compiled without sanitizers, which would take each jump for an exception.
#include "fiber.hpp"

#include <sys/mman.h>

#include <new>

namespace rowbench::emulator {
namespace {

[[gnu::noinline]] void jump(void** place) { __builtin_longjmp(place, 1); }

}  // namespace

Fiber::Fiber(void (*function)()) {
  constexpr std::size_t stack_bytes = 256 << 10, cache_line = 64;
  void* const stack = mmap(nullptr, stack_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (stack == MAP_FAILED) throw std::bad_alloc();
  static std::size_t made = 0;  // Stacks that all began alike would share a few sets of the cache.
  getcontext(&start_);
  start_.uc_stack.ss_sp = stack;
  start_.uc_stack.ss_size = stack_bytes - made++ * 17 % 1024 * cache_line;
  makecontext(&start_, function, 0);
}

void Fiber::enter() {
  if (__builtin_setjmp(outside_.data()) != 0) return;
  if (has_started_) jump(inside_.data());
  has_started_ = true;
  setcontext(&start_);
}

void Fiber::leave() {
  if (__builtin_setjmp(inside_.data()) == 0) jump(outside_.data());
}

}  // namespace rowbench::emulator
