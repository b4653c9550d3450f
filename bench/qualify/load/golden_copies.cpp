#include "bench/qualify/load/golden_copies.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "conformance/model/errors.hpp"
#include "conformance/verify/oracle.hpp"

namespace rowbench::suite::load {
namespace {

class GoldenCopies {
 public:
  GoldenCopies(Rig& rig, const Arena& arena, Evidence& evidence, std::uint64_t seed)
      : rig_(rig), arena_(arena), evidence_(evidence), faults_(rig, arena, evidence), seed_(seed) {}

  Processor processor() const { return side_device_->is_gpu() ? Processor::gpu : Processor::cpu; }

  void cover_sms(const std::vector<Case>& cases) {
    const Sms& sms = rig_.sms();
    std::deque<Job> jobs;
    for (const Case& subject : cases) {
      const Workload& workload = subject.workload;
      const Problem problem = draw_problem(workload, draw_rows(workload, seed_), Pattern::random, seed_);
      add_job(jobs, subject, solve(workload, problem, Pattern::random),
              [&](std::size_t turn) { return Sms{sms[turn % sms.size()]}; });
    }
    for (const int sm : sms) {
      if (!std::ranges::all_of(jobs, [&](Job& job) { return runs_alone(job, sm); })) break;
      ++evidence_.sms_covered;
    }
    record_doubts();
  }

  std::deque<Job> make_jobs(const std::vector<Case>& cases) {
    std::deque<Job> jobs;
    for (const Case& subject : cases) {
      const Workload& workload = subject.workload;
      add_job(jobs, subject,
              solve_on(*side_device_, workload, draw_rows(workload, seed_), Pattern::random, seed_),
              [&](std::size_t) { return rig_.sms(); });
    }
    record_doubts();
    return jobs;
  }

 private:
  Memory spare() const { return arena_.slots().back(); }

  /// A wrong low bit is within the bounds, so a second launch must give the same bits. `sms_for` gives the
  /// SMs of each launch in turn: with one bad SM, the second pair does without it.
  void add_job(std::deque<Job>& jobs, const Case& subject, const Trial& trial,
               const std::function<Sms(std::size_t turn)>& sms_for) {
    Job& job = jobs.emplace_back(rig_, subject, trial, arena_.slots()[jobs.size()]);
    for (std::size_t pair = 0; pair < 3; ++pair) {
      Fault doubt{Fault::Kind::upset};
      try {
        job.make_golden_copy(trial, *side_device_, sms_for(2 * pair));
        rig_.run_on(sms_for(2 * pair + 1), [&] { job.run_afresh(spare()); });
        const std::optional<Difference> seen = rig_.wait();
        evidence_.launches_verified += seen ? 0 : 2;
        if (!seen) return;
        doubt.bits = seen->expected ^ seen->actual;
        doubt.offset = arena_.offset_of(seen->address);
        doubt.detail = fmt::format("two launches of {} differed at offset {:#x} (bits {:#x})",
                                   subject.workload.name(), *doubt.offset, *doubt.bits);
      } catch (const WrongResult& wrong) {
        doubt.detail = fmt::format("{} disagreed with the independent answer in {}", subject.workload.name(),
                                   wrong.what());
      }
      doubts_.push_back(doubt);
    }
    faults_.test_pattern(arena_.slots(), Random(seed_).fork("doubt"));
    if (!subject.implementation->file.empty())
      throw Skip(doubts_.back().detail + "; is the kernel right? Try rowbench check --kernel");
    faults_.record({Fault::Kind::recurring, doubts_.back().detail + ", and two more tries failed too"});
  }

  /// Returns false if the work cannot be kept on that SM.
  bool runs_alone(Job& job, int sm) {
    bool was_alone = false;
    do {
      was_alone = rig_.run_on({sm}, [&] { job.run_afresh(spare()); });
    } while (!faults_.passed(job, {sm}));
    ++evidence_.launches_verified;
    return was_alone;
  }

  /// Only now that no SM has been found to explain them.
  void record_doubts() {
    for (Fault& doubt : doubts_) {
      doubt.detail += "; the next try was right";
      faults_.record(doubt);
    }
    doubts_.clear();
  }

  Rig& rig_;
  const Arena& arena_;
  Evidence& evidence_;
  FaultLog faults_;
  std::uint64_t seed_;
  std::unique_ptr<Device> side_device_ = rig_.open_side_device();
  std::vector<Fault> doubts_;
};

}  // namespace

std::deque<Job> make_golden_jobs(Rig& rig, const Arena& arena, const Catalog& catalog,
                                 const LoadOptions& options, Evidence& evidence) {
  GoldenCopies copies(rig, arena, evidence, options.seed);
  std::vector<Case> filling, lone;
  for (const LoadEntry& entry : options.mix) {
    filling.push_back(filling_case(catalog, entry, copies.processor(), arena.slot_bytes()));
    if (entry.own == nullptr) lone.push_back(lone_case(filling.back(), entry, std::ssize(rig.sms())));
  }
  copies.cover_sms(lone);
  return copies.make_jobs(filling);
}

}  // namespace rowbench::suite::load
