#include <fmt/format.h>

#include <iostream>

#include "bench/cases/selection.hpp"
#include "bench/run/checking/findings.hpp"
#include "bench/run/checking/modes.hpp"
#include "bench/run/checking/random_cases.hpp"
#include "bench/run/session.hpp"
#include "bench/util/text.hpp"
#include "conformance/model/errors.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

/// The time goes to the GPU if there is one and any of its implementations is selected.
std::vector<Case> worth_soaking(std::vector<Case> cases, bool has_gpu) {
  const bool on_gpu = has_gpu && std::any_of(cases.begin(), cases.end(), is_on_gpu);
  std::erase_if(cases, [&](const Case& subject) { return is_on_gpu(subject) != on_gpu; });
  if (cases.empty()) throw InputError("only GPU implementations are selected, and there is no GPU to use");
  return cases;
}

/// Each implementation there that the user named, or gave a file for, is one skip.
void skip_the_other_processor(const std::vector<Case>& cases, bool soaks_gpu, const Selection& selection,
                              Tally& tally) {
  std::set<std::string> names;
  for (const Case& subject : cases) {
    const Implementation& one = *subject.implementation;
    if (is_on_gpu(subject) != soaks_gpu &&
        (!one.file.empty() || contains(selection.implementations, one.name)))
      names.insert(one.name);
  }
  for (const std::string& name : names)
    tally.skipped.push_back(
        {name, soaks_gpu ? "--soak gives its time to the GPU" : "there is no GPU to use"});
}

class Soak {
 public:
  Soak(std::vector<Case> candidates, CheckOptions options, Supervision supervision)
      : candidates_(std::move(candidates)), options_(std::move(options)), supervision_(supervision) {}

  Tally run(double seconds, Tally tally, CheckFindings& findings) {
    struct Done {};
    const Jobs jobs = [&](std::size_t first, const OutcomeSink& sink) {
      Checker checker(options_);
      for (std::size_t i = first;; ++i) sink(outcome_of([&] { return check(draw(i), checker); }));
    };
    std::size_t index = 0;
    Outcome latest;
    const Clock::time_point start = Clock::now();
    try {
      supervise(SIZE_MAX, jobs, supervision_, [&](const Outcome& outcome) {
        latest = outcome;
        if (outcome.status == Outcome::Status::failed) throw Done{};
        const Case subject = draw(index++).subject;
        tally.count(subject, outcome);
        findings.add(subject, outcome);
        if (outcome.status == Outcome::Status::passed && tally.passed % 5000 == 0) {
          std::cerr << count_of(tally.passed, "case") << " so far\n";
        }
        if (seconds_between(start) >= seconds) throw Done{};
      });
    } catch (const Done&) {
      if (latest.status == Outcome::Status::failed)
        tally.failed.push_back(shrunk(draw(index), latest.detail));
    } catch (const Interrupted& interruption) {
      tally.interruption = interruption;
    }
    return tally;
  }

 private:
  DrawnCase draw(std::size_t index) const {
    return draw_case(candidates_, Random(options_.seed).fork(index));
  }

  static std::string check(const DrawnCase& drawn, Checker& checker) {
    checker.reseed(drawn.seed);
    return checker.check(drawn.subject);
  }

  /// Each smaller shape is tried in a worker of its own, since the failure may be a crash.
  Incident shrunk(DrawnCase failing, std::string reason) const {
    constexpr double patience = 120;
    std::cerr << fmt::format("FAILED {} with seed {}: {}\nLooking for a smaller shape.\n",
                             failing.subject.name(), failing.seed, reason);
    const Clock::time_point start = Clock::now();
    failing.subject.workload.shape = shrink(failing.subject.workload.shape, [&](const Shape& shape) {
      DrawnCase smaller = failing;
      smaller.subject.workload.shape = shape;
      if (seconds_between(start) > patience ||
          !offers(*smaller.subject.implementation, smaller.subject.workload))
        return false;
      const Outcome outcome = supervise_one(
          [&] {
            Checker checker(options_);
            return check(smaller, checker);
          },
          supervision_);
      if (outcome.status == Outcome::Status::failed) reason = outcome.detail;
      return outcome.status == Outcome::Status::failed;
    });
    CheckOptions again = options_;
    again.seed = failing.seed;
    return {failing.subject.name(), reason + "\nrepeat with: " + repeat_command(failing.subject, again)};
  }

  std::vector<Case> candidates_;
  CheckOptions options_;
  Supervision supervision_;
};

}  // namespace

CheckResult soak(const CheckRequest& request, double seconds) {
  Selection selection = request.selection;
  if (!selection.shapes.empty()) throw InputError("--soak draws its own shapes, so it takes no --shape");
  if (!selection.files.inputs.empty())
    throw InputError("--soak draws its own inputs, so it takes no --input");
  // One shape gives each implementation, variant and type once; but a kernel file may not take it.
  if (std::ranges::all_of(request.catalog.primitives(),
                          [](const Primitive& one) { return from_files(one).empty(); }))
    selection.shapes = {"1x1"};
  const Session session(select_cases(request.catalog, selection, Purpose::checking), request.options,
                        request.program);
  CheckFindings findings;
  const std::vector<Case> soaked = worth_soaking(session.cases(), session.gpu().has_value());
  Tally tally = session.tally();
  tally.add_untested(left_out_of(soaked, request.selection));
  skip_the_other_processor(session.cases(), is_on_gpu(soaked.front()), selection, tally);
  tally = Soak(soaked, session.check_options(), request.options.supervision).run(seconds, tally, findings);

  const Verdict verdict = judge(tally, session.gpu(), findings.remark());
  const std::string incidents = describe_incidents(tally);
  std::cout << findings.text() << display_lines(incidents) << verdict.line << '\n';
  const Outcome outcome{verdict.exit_code == 0 ? Outcome::Status::passed : Outcome::Status::failed,
                        verdict.line + '\n' + incidents};
  return {verdict.exit_code, {{"soak/random_cases", outcome, seconds}}};
}

}  // namespace rowbench::suite
