#pragma once

#include <ucontext.h>

#include <array>

namespace rowbench::emulator {

/// A function with a stack of its own, which it leaves and comes back to. It must never return.
class Fiber {
 public:
  explicit Fiber(void (*function)());
  Fiber(const Fiber&) = delete;

  /// Runs it until it calls `leave`.
  void enter();
  void leave();

 private:
  /// As `__builtin_setjmp` fills it. `swapcontext` would make a system call for each switch.
  using Place = std::array<void*, 5>;

  Place inside_{}, outside_{};
  bool has_started_ = false;
  ucontext_t start_{};
};

}  // namespace rowbench::emulator
