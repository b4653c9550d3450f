#include "conformance/check/case_runner.hpp"

#include <fmt/format.h>

#include <utility>

namespace rowbench::suite {
namespace {

/// Whether the later values give a right result if they come first, and a wrong one again after the earlier
/// ones. A result that is wrong only now and then does not.
bool is_stale(CaseRunner& runner, Draw earlier, Draw later) {
  const auto is_right_after = [&](Draw first) {
    const std::unique_ptr<StagedCall> call = runner.stage(first);
    if (first != later) {
      call->run();
      call->load(runner.data(later));
      runner.device().synchronize();
    }
    call->run();
    return call->is_right();
  };
  return is_right_after(later) && !is_right_after(earlier);
}

}  // namespace

void named(std::string_view name, const std::function<void()>& work) try {
  work();
} catch (const StrayWork& stray) {
  throw StrayWork(fmt::format("{}: {}", name, stray.what()));
} catch (const WrongResult& wrong) {
  throw WrongResult(fmt::format("{}: {}", name, wrong.what()));
} catch (const GpuError& error) {
  throw GpuError(fmt::format("{}: {}", name, error.what()));
}

void run_and_verify(StagedCall& call, const Exercise& exercise) {
  call.settling([&] {
    exercise(call);
    call.verify();
  });
}

Device& CaseRunner::device(std::size_t lane) {
  if (implementation.processor == Processor::cpu) return the_cpu();
  if (!options.gpu) throw Skip(options.why_no_gpu);
  while (gpu_lanes.size() <= lane) gpu_lanes.push_back(open_gpu(*options.gpu));
  return *gpu_lanes[lane];
}

TestData CaseRunner::data(Draw draw, std::size_t lane) {
  return trials.data(implementation, draw, device(lane), [this] {
    note(workload.primitive->definition
             ? "has rounding drift: it exceeds the bound, but not what a plain left-to-right loop might add"
             : "has rounding drift: it exceeds the bound, as a plain left-to-right loop does on the same "
               "values");
  });
}

std::string_view CaseRunner::name_of(Pattern pattern) const {
  const auto& problem = workload.primitive->definition;
  const bool is_given = workload.given || (problem && problem->has_own_inputs);
  return pattern == Pattern::random && is_given ? "given values" : info_of(pattern).name;
}

std::unique_ptr<StagedCall> CaseRunner::stage(Draw draw, Placement placement, std::size_t lane) {
  const GpuModifier& of_shape = workload.shape.placement;
  placement.in_place |= of_shape.in_place;
  placement.input_shift = of_shape.input_shift;
  placement.output_shift = of_shape.output_shift;
  return std::make_unique<StagedCall>(subject, data(draw, lane), device(lane), placement, prepares_afresh);
}

std::unique_ptr<StagedCall> CaseRunner::run(Draw draw, Placement placement, const Exercise& exercise) {
  std::unique_ptr<StagedCall> call = stage(draw, placement);
  run_and_verify(*call, exercise);
  return call;
}

void CaseRunner::run_again(Draw draw, const Exercise& exercise, std::byte poison, Delivery delivery) {
  const Draw earlier = std::exchange(kept_values, draw);
  kept_call->await(data(draw), poison);
  if (delivery == Delivery::first) kept_call->deliver();
  device().synchronize();
  try {
    run_and_verify(*kept_call, exercise);
  } catch (const WrongValues& wrong) {
    if (prepares_afresh) throw;
    const bool may_prepare = kept_call->has_preparation() && !promises.reusable;
    // Finding the cause takes a second call. Without room for one, a fault shows again on the next try.
    const bool seems_stale = trials.has_room(device(), 2) ? is_stale(*this, earlier, draw) : may_prepare;
    if (!seems_stale) throw;
    if (may_prepare) throw NeedsFreshPreparation{};
    throw WrongResult(fmt::format(
        "{}; it is right on these values if they come first: does it keep state from earlier ones?",
        wrong.what()));
  }
}

void CaseRunner::note(std::string_view finding) {
  if (findings.find(finding) == std::string::npos) findings.append(finding) += '\n';
}

}  // namespace rowbench::suite
