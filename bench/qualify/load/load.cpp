#include "bench/qualify/load/load.hpp"

#include <cmath>
#include <thread>

#include "bench/qualify/load/golden_copies.hpp"
#include "bench/qualify/load/unit_tests.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite::load {
namespace {

using namespace std::chrono_literals;

/// Inputs rest this long in their slots before they are checked, the slots get a pattern test, and each is
/// assigned to another job.
constexpr auto assignment_period = 5s;
constexpr std::size_t timed_rounds = 51;

class Load {
 public:
  Load(Rig& rig, const LoadOptions& options, Evidence& evidence,
       const std::function<void(const Evidence&)>& tell)
      : rig_(rig),
        arena_(rig),
        options_(options),
        evidence_(evidence),
        faults_(rig, arena_, evidence),
        units_(rig, faults_, evidence, options.seed),
        tell_(tell) {}

  void prepare(const Catalog& catalog) {
    begin_phase("preparing");
    const std::size_t jobs = options_.mix.size();
    grow(jobs + 2, jobs + 2);
    faults_.test_pattern(arena_.slots(), Random(options_.seed));
    units_.run();  // A bad unit would spoil the golden copies, which could not name it.
    jobs_ = make_golden_jobs(rig_, arena_, catalog, options_, evidence_);
    for (const Job& job : jobs_) evidence_.speeds.push_back({job.subject(), job.items(), job.launch_bytes()});
    grow(Arena::most_slots, 2 * jobs);
    tell();
  }

  /// In cycles of a minute, or of a tenth of the time if that is longer. The last quarter of each is pulsed.
  void run() {
    const Clock::time_point start = Clock::now();
    const Clock::duration time = options_.deadline - start;
    const auto cycles = std::clamp<std::int64_t>((time + 30s) / 1min, 1, 10);
    for (std::int64_t cycle = 0; cycle < cycles; ++cycle) {
      run_phase("steady", start + time / (4 * cycles) * (4 * cycle + 3), [&] { return run_round(true); });
      run_phase("pulsed", start + time / cycles * (cycle + 1), [&] { return run_pulses(); });
    }
    check_inputs();
    test_pattern();
    tell();
  }

 private:
  void grow(std::size_t wanted, std::size_t least) {
    arena_.grow(wanted);
    if (arena_.slots().size() < least) throw Skip("too little of the GPU's memory is free");
  }

  void begin_phase(const std::string& name) {
    evidence_.phases.push_back({name, Clock::now(), Clock::now()});
  }

  void tell() {
    evidence_.phases.back().end = Clock::now();
    tell_(evidence_);
  }

  /// A step returns false after an upset, whose diagnosis has overwritten some slots.
  void run_phase(const std::string& name, Clock::time_point end, const std::function<bool()>& step) {
    begin_phase(name);
    for (bool is_done = false; !is_done;) {
      if (Clock::now() - assigned_at_ > assignment_period) check_inputs();
      if (slots_of_job_.empty()) assign_slots();
      const bool was_right = step();
      if (!was_right) slots_of_job_.clear();
      tell();
      is_done = was_right && Clock::now() >= end;
    }
  }

  std::span<const Memory> working_slots() const { return arena_.slots().subspan(jobs_.size()); }

  /// The golden copies' slots were tested before they were filled.
  void test_pattern() {
    faults_.test_pattern(working_slots(), Random(options_.seed).fork(assignments_));
    evidence_.bytes_covered = std::ssize(arena_.slots()) * arena_.slot_bytes();
    evidence_.bytes_moved += 4 * std::ssize(working_slots()) * arena_.slot_bytes();
  }

  void assign_slots() {
    test_pattern();
    ++assignments_;
    const std::span slots = working_slots();
    slots_of_job_.resize(jobs_.size());
    for (std::size_t i = 0; i < slots.size(); ++i) {
      const std::size_t job = (i + assignments_) % jobs_.size();
      slots_of_job_[job].push_back(slots[i]);
      jobs_[job].fill(slots[i]);
      evidence_.bytes_moved += 2 * jobs_[job].input_bytes();
    }
    rig_.wait();
    assigned_at_ = Clock::now();
  }

  /// This ends the assignment. A flipped input need not change any result.
  void check_inputs() {
    for (std::size_t job = 0; job < slots_of_job_.size(); ++job) {
      for (const Memory slot : slots_of_job_[job]) jobs_[job].check_inputs(slot);
      evidence_.bytes_moved += 2 * std::ssize(slots_of_job_[job]) * jobs_[job].input_bytes();
      if (!faults_.passed(jobs_[job], rig_.sms())) break;
    }
    slots_of_job_.clear();
  }

  /// Launches a job on all the slots before it checks any, by when L2 has given their results to DRAM.
  /// Returns the mean time of a launch, unless a check failed.
  std::optional<double> run_batch(Job& job, std::span<const Memory> slots) {
    const double nanoseconds = rig_.time([&] {
      for (const Memory slot : slots) job.launch(slot);
    });
    for (const Memory slot : slots) job.check_outputs(slot);
    if (!faults_.passed(job, rig_.sms())) return std::nullopt;
    evidence_.launches_verified += std::ssize(slots);
    evidence_.bytes_moved += std::ssize(slots) * (job.launch_bytes() + 3 * job.output_bytes());
    return nanoseconds / static_cast<double>(slots.size());
  }

  /// The jobs of a round's batches, in order.
  std::vector<std::size_t> turns() const {
    std::vector<std::size_t> turns;
    for (std::size_t job = 0; job < jobs_.size(); ++job) {
      if (options_.mix[job].batches_between > 0) continue;
      turns.push_back(job);
      for (std::size_t other = 0; other < jobs_.size(); ++other)
        turns.insert(turns.end(), options_.mix[other].batches_between, other);
    }
    return turns;
  }

  bool run_round(bool is_timed) {
    std::map<std::size_t, double> latest_ns;
    for (const std::size_t job : turns()) {
      const std::optional<double> launch_ns = run_batch(jobs_[job], slots_of_job_[job]);
      if (!launch_ns) return false;
      if (is_timed) latest_ns[job] = std::round(*launch_ns);
    }
    units_.run();
    for (const auto& [job, launch_ns] : latest_ns) {
      std::vector<double>& times = evidence_.speeds[job].launch_ns;
      if (times.size() == timed_rounds) times.erase(times.begin());
      times.push_back(launch_ns);
    }
    return true;
  }

  /// Bursts from one launch to a whole round, each followed by as long a rest, which the power supply must
  /// follow.
  bool run_pulses() {
    const auto pulse = [](const std::function<bool()>& burst) {
      const Clock::time_point start = Clock::now();
      if (!burst()) return false;
      std::this_thread::sleep_for(Clock::now() - start);
      return true;
    };
    for (std::size_t job = 0; job < jobs_.size(); ++job) {
      const std::span slots = slots_of_job_[job];
      for (std::size_t count = 1; count <= slots.size(); count *= 2) {
        if (!pulse([&] { return run_batch(jobs_[job], slots.first(count)).has_value(); })) return false;
      }
    }
    return pulse([&] { return run_round(false); });
  }

  Rig& rig_;
  Arena arena_;
  const LoadOptions& options_;
  Evidence& evidence_;
  FaultLog faults_;
  UnitTests units_;
  const std::function<void(const Evidence&)>& tell_;
  std::deque<Job> jobs_;
  std::vector<std::vector<Memory>>
      slots_of_job_;  ///< The slots that hold each job's inputs. Empty while none do.
  std::size_t assignments_ = 0;
  Clock::time_point assigned_at_;
};

}  // namespace

Evidence run_load(Rig& rig, const Catalog& catalog, const LoadOptions& options,
                  const std::function<void(const Evidence&)>& tell) {
  Evidence evidence;
  try {
    Load load(rig, options, evidence, tell);
    load.prepare(catalog);
    load.run();
  } catch (const CannotGoOn&) {
    evidence.phases.back().end = Clock::now();
  }
  return evidence;
}

}  // namespace rowbench::suite::load
