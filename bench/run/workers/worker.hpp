#pragma once

#include <sys/types.h>

#include <optional>

#include "bench/util/clock.hpp"
#include "conformance/check/outcome.hpp"

namespace rowbench::suite {

/// A forked process that sends outcomes to its parent. It ends when its work does, after an outcome that
/// spoils it, when it is destroyed, or when its parent dies. The parent must have used neither CUDA nor
/// OpenMP.
class Worker {
 public:
  explicit Worker(const std::function<void(const OutcomeSink&)>& work);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  /// The next outcome, if one comes in time and no signal does. The process's death is a failed outcome.
  std::optional<Outcome> receive(std::chrono::milliseconds patience);

 private:
  std::optional<Outcome> take_buffered();
  /// Waits a bounded time: a process that is stuck in the driver may never die.
  std::string reap();

  pid_t process_ = 0;
  int pipe_ = -1;
  std::string buffer_;
};

}  // namespace rowbench::suite
