#include "conformance/stress/masters.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "conformance/errors.hpp"
#include "conformance/verify/oracle.hpp"

namespace rowbench::suite::stress {
namespace {

class Establishment {
 public:
  Establishment(Rig& rig, const Arena& arena, Evidence& evidence, std::uint64_t seed)
      : rig_(rig), arena_(arena), evidence_(evidence), inquest_(rig, arena, evidence), seed_(seed) {}

  Processor processor() const { return workshop_->is_gpu() ? Processor::gpu : Processor::cpu; }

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
              Oracle::make_trial(workload, draw_rows(workload, seed_), Pattern::random, seed_, *workshop_),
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
        job.establish(trial, *workshop_, sms_for(2 * pair));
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
    inquest_.sweep(arena_.slots(), Random(seed_).fork("doubt"));
    inquest_.record({Fault::Kind::recurring, doubts_.back().detail + ", and two more tries failed too"});
  }

  /// Returns false if the work cannot be kept on that SM.
  bool runs_alone(Job& job, int sm) {
    bool was_alone = false;
    do {
      was_alone = rig_.run_on({sm}, [&] { job.run_afresh(spare()); });
    } while (!inquest_.clears(job, {sm}));
    ++evidence_.launches_verified;
    return was_alone;
  }

  /// Only now that no SM has been found to explain them.
  void record_doubts() {
    for (Fault& doubt : doubts_) {
      doubt.detail += "; the next try was right";
      inquest_.record(doubt);
    }
    doubts_.clear();
  }

  Rig& rig_;
  const Arena& arena_;
  Evidence& evidence_;
  Inquest inquest_;
  std::uint64_t seed_;
  std::unique_ptr<Device> workshop_ = rig_.open_workshop();
  std::vector<Fault> doubts_;
};

}  // namespace

std::deque<Job> establish_jobs(Rig& rig, const Arena& arena, const Catalog& catalog,
                               const LoadOptions& options, Evidence& evidence) {
  Establishment establishment(rig, arena, evidence, options.seed);
  std::vector<Case> filling, lone;
  for (const Ingredient& ingredient : options.mix) {
    filling.push_back(filling_case(catalog, ingredient, establishment.processor(), arena.slot_bytes()));
    lone.push_back(lone_case(filling.back(), ingredient, std::ssize(rig.sms())));
  }
  establishment.cover_sms(lone);
  return establishment.make_jobs(filling);
}

}  // namespace rowbench::suite::stress
