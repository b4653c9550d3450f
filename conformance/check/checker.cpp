#include "conformance/check/checker.hpp"

#include <fmt/format.h>

#include "conformance/check/closed_form.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

/// NaN in every float type, and -1 in every integer type. The other passes keep the default poison, so no
/// value that a result may rightly have can hide an element that was never written.
constexpr std::byte all_ones{0xff};

void launch_once(const StagedCall& call, Device&) { call.launch(); }

/// The second launch finds the scratch as the first left it.
void launch_twice(const StagedCall& call, Device&) {
  call.launch();
  call.rewind();
  call.launch();
}

}  // namespace

std::string Checker::check(const Case& subject) {
  if (subject.workload.shape.huge && subject.workload.primitive->closed_form) {
    check_closed_form(subject, device_for(subject));
    return "";
  }
  check_around(subject, launch_twice);
  if (contains(patterns_of(subject.workload), Pattern::special)) {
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
  if (promises.wide_offsets && trials_of(subject).rows().front().ragged()) {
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
  const Workload& workload = subject.workload;
  const Device& device = device_for(subject);
  trials_of(subject).require_room(device);
  if (workload.shape.items > workload.primitive->item_limit)
    throw Skip(fmt::format("{} takes at most {} items here", workload.primitive->name,
                           workload.primitive->item_limit));
  run_pass(subject, {"whole numbers", Pattern::whole}, launch_once);
  run_pass(subject, {"random values", Pattern::random, {.poison = all_ones}}, exercise);
}

TrialCache& Checker::trials_of(const Case& subject) {
  if (!trials_ || trials_->workload().name() != subject.workload.name())
    trials_.emplace(subject.workload, options_.seed, options_.chunk_items);
  return *trials_;
}

Device& Checker::device_for(const Case& subject, std::size_t lane) {
  if (subject.implementation->processor == Processor::cpu) return the_cpu();
  if (!options_.gpu) throw Skip(options_.why_no_gpu);
  while (gpu_lanes_.size() <= lane) gpu_lanes_.push_back(open_gpu(*options_.gpu));
  return *gpu_lanes_[lane];
}

std::unique_ptr<StagedCall> Checker::stage(const Case& subject, const Pass& pass, std::size_t lane) {
  Placement placement = pass.placement;
  const GpuModifier& named = subject.workload.shape.placement;
  placement.in_place |= named.in_place;
  placement.input_shift = named.input_shift;
  placement.output_shift = named.output_shift;
  Device& device = device_for(subject, lane);
  return std::make_unique<StagedCall>(
      subject, trials_of(subject).exam(*subject.implementation, pass.pattern, device), device, placement);
}

void Checker::run_pass(const Case& subject, const Pass& pass, const Exercise& exercise) try {
  const std::unique_ptr<StagedCall> call = stage(subject, pass);
  exercise(*call, device_for(subject));
  call->finish();
  call->verify();
} catch (const WrongResult& wrong) {
  throw WrongResult(fmt::format("{}: {}", pass.name, wrong.what()));
}

}  // namespace rowbench::suite
