#include "bench/runner/interruption.hpp"

#include <csignal>

namespace rowbench::suite {
namespace {

volatile std::sig_atomic_t caught_signal = 0;

void note(int signal) { caught_signal = signal; }

}  // namespace

InterruptionTrap::InterruptionTrap()
    : on_interrupt_(std::signal(SIGINT, note)), on_terminate_(std::signal(SIGTERM, note)) {}

InterruptionTrap::~InterruptionTrap() {
  std::signal(SIGINT, on_interrupt_);
  std::signal(SIGTERM, on_terminate_);
}

void throw_if_interrupted() {
  if (caught_signal != 0) throw Interrupted{caught_signal};
}

}  // namespace rowbench::suite
