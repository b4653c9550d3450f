#pragma once

namespace rowbench::suite {

/// Thrown in the supervisor on SIGINT or SIGTERM. Its workers stop as the stack unwinds.
struct Interrupted {
  int signal;
};

/// While it lives, SIGINT and SIGTERM are noted instead of ending the process.
class InterruptionTrap {
 public:
  InterruptionTrap();
  InterruptionTrap(const InterruptionTrap&) = delete;
  InterruptionTrap& operator=(const InterruptionTrap&) = delete;
  ~InterruptionTrap();

 private:
  void (*on_interrupt_)(int);
  void (*on_terminate_)(int);
};

/// Throws Interrupted if a trap has noted a signal.
void throw_if_interrupted();

}  // namespace rowbench::suite
