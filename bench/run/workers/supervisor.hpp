#pragma once

#include <algorithm>
#include <vector>

#include "bench/run/workers/worker.hpp"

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

struct Supervision {
  double time_limit = 300;  ///< Seconds for one job.
  bool in_process = false;  ///< No worker, and so no protection: for debuggers and profilers.
};

/// Start-up is slow on some machines, so a short limit meant for the cases does not apply to it.
inline Supervision for_start_up(Supervision supervision) {
  supervision.time_limit = std::max(supervision.time_limit, Supervision{}.time_limit);
  return supervision;
}

/// Does the jobs from `first` on, in order, and gives the sink one outcome for each.
using Jobs = std::function<void(std::size_t first, const OutcomeSink&)>;

/// Does `count` jobs in a worker process, which starts at once and runs ahead of the calls of `next`. A job
/// that crashes, hangs or spoils its process fails alone: a new worker starts at the one after it.
class Lane {
 public:
  Lane(std::size_t count, Jobs jobs, double time_limit);

  /// Waits up to the time limit for the next job's outcome. Throws Interrupted.
  Outcome next();

 private:
  void start_worker();

  std::size_t count_, done_ = 0;
  Jobs jobs_;
  double time_limit_;
  std::optional<Worker> worker_;
};

/// Does the jobs in one lane, and hands each outcome in order to `record`.
void supervise(std::size_t count, const Jobs& jobs, const Supervision& supervision,
               const OutcomeSink& record);

/// The same in two lanes side by side. `jobs_of` is given the numbers of a lane's jobs, and `first` then
/// counts among those.
void supervise_in_two_lanes(std::size_t count, const std::function<bool(std::size_t)>& is_in_second,
                            const std::function<Jobs(const std::vector<std::size_t>&)>& jobs_of,
                            double time_limit, const OutcomeSink& record);

/// One job, whose result is its outcome's detail.
Outcome supervise_one(const std::function<std::string()>& job, const Supervision& supervision);

}  // namespace rowbench::suite
