#include "conformance/check/checker.hpp"

#include <fmt/format.h>

#include "conformance/check/closed_form.hpp"
#include "conformance/errors.hpp"
#include "conformance/model/gpu_modifiers.hpp"

namespace rowbench::suite {
namespace {

/// NaN in every float type, and -1 in every integer type. The other passes keep the default poison, so no
/// value that a result may rightly have can hide an element that was never written.
constexpr std::byte all_ones{0xff};

void launch_once(const StagedCall& call, Device&) { call.launch(); }

/// The second launch finds the scratch as the first left it.
void launch_twice(const StagedCall& call, Device&) {
  call.launch();
  call.poison_outputs();
  call.restore_inputs();
  call.launch();
}

Placement placement_of(const Shape& shape) {
  const GpuModifier* modifier = gpu_modifier_of(shape);
  if (modifier == nullptr) return {};
  return {.in_place = modifier->in_place,
          .input_shift = modifier->input_shift,
          .output_shift = modifier->output_shift};
}

}  // namespace

std::string Checker::check(const Case& subject) {
  if (subject.workload.shape.modifier == ClosedForm::modifier) {
    check_closed_form(subject, device_for(subject));
    return "";
  }
  check_around(subject, launch_twice);
  if (gpu_modifier_of(subject.workload.shape) != nullptr) return "";  // The other checks work on the host.
  if (is_float(subject.workload.type) && subject.workload.variant->has_special_values) {
    run_pass(subject, {"NaNs and infinities", Pattern::special}, launch_once);
  }
  check_placements(subject);
  return check_properties(subject);
}

void Checker::check_placements(const Case& subject) {
  const Promises& promises = subject.implementation->promises;
  const auto shifts = [&](std::string_view pass) -> std::optional<Random> {
    if (!promises.any_alignment) return std::nullopt;
    return Random(options_.seed).fork(subject.workload.name()).fork(pass);
  };
  if (promises.any_alignment) {
    run_pass(subject, {"shifted pointers", Pattern::whole, {.shifts = shifts("apart")}}, launch_once);
  }
  if (promises.wide_offsets && trial_for(subject, Pattern::whole).problem.operands.front().rows.ragged()) {
    run_pass(subject, {"64-bit offsets", Pattern::whole, {.wide_offsets = true}}, launch_once);
  }
  if (promises.in_place && subject.workload.variant->in_place) {
    run_pass(subject, {"in place", Pattern::random, {.shifts = shifts("in place"), .in_place = true}},
             launch_once);
  }
}

void Checker::reseed(std::uint64_t seed) {
  options_.seed = seed;
  trials_.reset();
}

void Checker::check_around(const Case& subject, const Exercise& exercise) {
  require_room(subject, device_for(subject));
  Placement placement = placement_of(subject.workload.shape);
  run_pass(subject, {"whole numbers", Pattern::whole, placement}, launch_once);
  placement.poison = all_ones;
  run_pass(subject, {"random values", Pattern::random, placement}, exercise);
}

TrialCache& Checker::trials_of(const Case& subject) {
  if (!trials_ || trials_->workload().name() != subject.workload.name()) {
    const bool by_oracle = gpu_modifier_of(subject.workload.shape) != nullptr;
    trials_.emplace(subject.workload, options_.seed, by_oracle ? &device_for(subject) : nullptr);
  }
  return *trials_;
}

Device& Checker::device_for(const Case& subject, std::size_t lane) {
  if (subject.implementation->processor == Processor::cpu) return *cpu_;
  if (!options_.gpu) throw Skip(options_.why_no_gpu);
  while (gpu_lanes_.size() <= lane) gpu_lanes_.push_back(open_gpu(*options_.gpu));
  return *gpu_lanes_[lane];
}

const Trial& Checker::trial_for(const Case& subject, Pattern pattern) {
  return trials_of(subject).part_for(*subject.implementation, pattern);
}

void Checker::require_room(const Case& subject, const Device& device) const {
  const Workload& workload = subject.workload;
  // Two trials, one of them with error bounds; and the staged copy.
  const std::int64_t staged = footprint(workload), trials = 3 * staged;
  if (&device == cpu_.get() || gpu_modifier_of(workload.shape) != nullptr) {
    device.require_room(staged + trials);
  } else {
    device.require_room(staged);
    cpu_->require_room(trials);
  }
  if (workload.shape.items > workload.primitive->item_limit) {
    throw Skip(fmt::format("{} takes at most {} items here", workload.primitive->name,
                           workload.primitive->item_limit));
  }
}

void Checker::run_pass(const Case& subject, const Pass& pass, const Exercise& exercise) {
  Device& device = device_for(subject);
  try {
    const Trial& trial = trial_for(subject, pass.pattern);
    const StagedCall call(subject, trial.problem, device, pass.placement);
    exercise(call, device);
    call.finish();
    call.verify(trial);
  } catch (const WrongResult& wrong) {
    throw WrongResult(fmt::format("{}: {}", pass.name, wrong.what()));
  }
}

}  // namespace rowbench::suite
