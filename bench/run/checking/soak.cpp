#include <fmt/format.h>

#include <iostream>

#include "bench/cases/selection.hpp"
#include "bench/run/checking/modes.hpp"
#include "bench/run/checking/search.hpp"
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
  const Clock::time_point start = Clock::now();
  const auto draw = [&](std::size_t index) {
    return draw_case(soaked, Random(request.options.seed).fork(index));
  };
  const auto goes_on = [&] {
    if (tally.passed > 0 && tally.passed % 5000 == 0)
      std::cerr << count_of(tally.passed, "case") << " so far\n";
    return seconds_between(start) < seconds;
  };
  Search{session, &Checker::check, SIZE_MAX, draw, goes_on}.run(tally, findings);

  const Verdict verdict = judge(tally, session.gpu(), findings.remark());
  const std::string incidents = describe_incidents(tally);
  std::cout << findings.text() << display_lines(incidents) << verdict.line << '\n';
  const Outcome outcome{verdict.exit_code == 0 ? Outcome::Status::passed : Outcome::Status::failed,
                        verdict.line + '\n' + incidents};
  return {verdict.exit_code, {{"soak/random_cases", outcome, seconds}}};
}

}  // namespace rowbench::suite
