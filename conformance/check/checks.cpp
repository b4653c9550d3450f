#include "conformance/check/checks.hpp"

#include <fmt/format.h>

#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

struct Check {
  std::string_view name;
  bool (*applies)(CaseRunner&);
  void (*run)(CaseRunner&);
  /// An implementation that does not make this promise may lack the property, and gets the finding.
  bool Promises::*promise = nullptr;
  std::string_view finding;
};

// When a check applies.

bool always(CaseRunner&) { return true; }

/// The reference would only meet its own answers.
bool is_no_reference(CaseRunner& runner) { return runner.implementation.role != Role::reference; }

bool is_users(CaseRunner& runner) { return runner.implementation.role == Role::user; }

bool can_protect_inputs(CaseRunner& runner) {
  return is_users(runner) && runner.device().has_fences() && runner.workload.shape.items <= 1 << 22;
}

/// A baseline that runs on the first rows of a larger shape, or makes a call for each of many, meets the
/// other checks on smaller shapes.
bool is_spot_checked(CaseRunner& runner) {
  constexpr std::int64_t many_rows = 64;
  return runner.trials.runs_on_a_part(runner.implementation) ||
         (runner.implementation.role == Role::looped && runner.trials.rows().front().count() > many_rows);
}

std::vector<Pattern> patterns_to_check(CaseRunner& runner) {
  std::vector<Pattern> patterns = patterns_of(runner.workload);
  if (is_spot_checked(runner))
    std::erase_if(patterns, [](Pattern pattern) { return pattern > Pattern::special; });
  return patterns;
}

/// The host counts the roundings, so only in small cases.
bool can_count_roundings(CaseRunner& runner) {
  const Shape& shape = runner.workload.shape;
  return is_no_reference(runner) && !is_spot_checked(runner) && !shape.on_gpu &&
         shape.items >= fewest_roundings && shape.items <= 1 << 17;
}

bool shows_rounding(CaseRunner& runner) {
  return can_count_roundings(runner) && runner.variant.has_bound(runner.workload.type);
}

bool shows_truncation(CaseRunner& runner) {
  return runner.workload.primitive->definition && size_of(runner.workload.type) == 2 && is_users(runner) &&
         can_count_roundings(runner);
}

template <bool Promises::*Promise>
bool if_promised(CaseRunner& runner) {
  return runner.promises.*Promise;
}

template <bool Promises::*Promise>
bool if_promised_or_peer(CaseRunner& runner) {
  return runner.promises.*Promise || runner.implementation.role == Role::peer;
}

bool takes_wide_offsets(CaseRunner& runner) {
  return runner.promises.wide_offsets && runner.trials.rows().front().ragged() &&
         !runner.workload.shape.layout.is_marked();
}

bool works_in_place(CaseRunner& runner) { return runner.promises.in_place && runner.variant.in_place; }

bool may_round_alike(CaseRunner& runner) {
  return is_float(runner.workload.type) && if_promised_or_peer<&Promises::reproducible>(runner);
}

bool shows_padding(CaseRunner& runner) {
  return runner.variant.has_padding_flag() && if_promised_or_peer<&Promises::no_padding>(runner);
}

/// The host compares the results of these checks, so a peer meets them only on small headline cases.
template <bool Promises::*Promise>
bool has_order_to_check(CaseRunner& runner) {
  const Workload& workload = runner.workload;
  const bool is_probed = Promise != &Promises::canonical && runner.implementation.role == Role::peer &&
                         workload.type == Type::f32 &&
                         runner.variant.name == workload.primitive->headline_variant &&
                         !workload.shape.on_gpu && workload.shape.items <= 1 << 20;
  if (!runner.variant.has_bound(workload.type) || !(runner.promises.*Promise || is_probed)) return false;
  if (workload.shape.on_gpu)
    runner.note("was not checked for the order of its operations on inputs that the GPU makes");
  return !workload.shape.on_gpu;
}

// The checks of values, and of where the buffers lie.

void check_whole_numbers(CaseRunner& runner) {
  runner.kept_call = runner.run(Pattern::whole);
  if (!runner.trials.has_room(runner.device(), 2)) runner.kept_call.reset();
}

/// The second launch finds the scratch as the first left it.
void check_random_values(CaseRunner& runner) {
  runner.run(Pattern::random, {.poison = all_ones}, [](StagedCall& call) {
    call.run();
    call.verify();
    call.rewind();
    call.run();
  });
}

void check_new_values(CaseRunner& runner) {
  if (!runner.kept_call) runner.kept_call = runner.stage(Pattern::whole);
  runner.run_again(Pattern::random);
}

/// Whole numbers tie so often that a problem may leave out all its results on them, as an argmax does.
void check_late_inputs(CaseRunner& runner) {
  check_stream_order(runner, runner.workload.primitive->definition ? Draw{Pattern::random, 1} : Draw{});
}

template <Pattern Values>
void check_pattern(CaseRunner& runner) try {
  runner.run_again(Values);
} catch (const WrongValues& wrong) {
  if (Values == Pattern::subnormal) throw LacksProperty(wrong.what());
  throw;
}

template <Pattern Values>
constexpr Check on_pattern(bool Promises::*promise = nullptr, std::string_view finding = {}) {
  return {info_of(Values).name,
          [](CaseRunner& runner) {
            return is_no_reference(runner) && contains(patterns_to_check(runner), Values);
          },
          check_pattern<Values>, promise, finding};
}

std::optional<Random> shifts_for(CaseRunner& runner, std::string_view check) {
  if (!runner.promises.any_alignment) return std::nullopt;
  return Random(runner.options.seed).fork(runner.workload.name()).fork(check);
}

void check_shifted_pointers(CaseRunner& runner) {
  runner.run(Pattern::whole, {.shifts = shifts_for(runner, "apart"), .pooled_scratch = true});
}

void check_wide_offsets(CaseRunner& runner) { runner.run(Pattern::whole, {.wide_offsets = true}); }

void check_in_place(CaseRunner& runner) {
  runner.run(Pattern::random, {.shifts = shifts_for(runner, "in place"), .in_place = true});
}

template <Fence Side>
void check_unmapped_pages(CaseRunner& runner) {
  if (is_spot_checked(runner)) {
    if (is_no_reference(runner)) runner.note("was spot-checked, as a loop over many rows");
  } else if (runner.device().has_fences()) {
    runner.run(Pattern::whole, {.fence = Side});
  } else {
    runner.note("was not checked against unmapped pages, which this GPU does not offer");
  }
}

void check_read_only_inputs(CaseRunner& runner) {
  runner.run(Pattern::random, {.fence = Fence::after}, [](StagedCall& call) {
    call.protect_inputs();
    call.run();
  });
}

/// All but the second of these go through one kept call.
constexpr std::array checks_of_values{
    Check{"whole numbers", always, check_whole_numbers},
    Check{"random values", always, check_random_values},
    Check{"new values", is_no_reference, check_new_values},
    Check{"stream order", is_no_reference, check_late_inputs},
    on_pattern<Pattern::special>(),
    on_pattern<Pattern::zeros>(),
    on_pattern<Pattern::ends>(),
    on_pattern<Pattern::masked>(),
    on_pattern<Pattern::far>(),
    on_pattern<Pattern::scaled>(),
    on_pattern<Pattern::mixed>(),
    on_pattern<Pattern::factors>(),
    on_pattern<Pattern::composed>(),
    on_pattern<Pattern::lone>(),
    Check{"unbiased rounding", shows_rounding, check_rounding},
    Check{"truncation", shows_truncation, check_truncation},
    Check{"leaks", is_users, check_leaks},
    on_pattern<Pattern::subnormal>(&Promises::subnormals,
                                   "is wrong on subnormals: does it flush them to zero?"),
};

constexpr std::array checks_of_conduct{
    Check{"shifted pointers", if_promised<&Promises::any_alignment>, check_shifted_pointers},
    Check{"64-bit offsets", takes_wide_offsets, check_wide_offsets},
    Check{"in place", works_in_place, check_in_place},
    Check{"unmapped pages after the buffers", always, check_unmapped_pages<Fence::after>},
    Check{"unmapped pages before the buffers", always, check_unmapped_pages<Fence::before>},
    Check{"read-only inputs", can_protect_inputs, check_read_only_inputs},
    Check{"reproducibility", may_round_alike, check_same_bits, &Promises::reproducible,
          "gives different bits from run to run"},
    Check{"padding", shows_padding, check_padding, &Promises::no_padding,
          "applies the operator to padding, or across rows"},
    Check{"graph capture", if_promised_or_peer<&Promises::capturable>, check_graph_capture,
          &Promises::capturable, "cannot be captured in a CUDA graph"},
    Check{"three threads at once", if_promised<&Promises::reentrant>, check_threads},
    Check{"canonical order", has_order_to_check<&Promises::canonical>, check_canonical_order},
    Check{"batch invariance", has_order_to_check<&Promises::batch_invariant>, check_batch_invariance,
          &Promises::batch_invariant, "gives a row other bits in another batch"},
    Check{"monotone sums", has_order_to_check<&Promises::monotone>, check_monotone_sums, &Promises::monotone,
          "lets a sum of non-negative items decrease, or change at a zero"},
};

void run_if_it_applies(const Check& check, CaseRunner& runner) {
  if (!check.applies(runner)) return;
  named(check.run == check_random_values ? runner.name_of(Pattern::random) : check.name, [&] {
    try {
      check.run(runner);
    } catch (const LacksProperty&) {
      if (check.promise == nullptr || runner.promises.*check.promise) throw;
      runner.note(check.finding);
    }
  });
}

}  // namespace

void run_checks(CaseRunner& runner) {
  runner.trials.expect(runner.implementation, patterns_to_check(runner), runner.device());
  for (const Check& check : checks_of_values) run_if_it_applies(check, runner);
  runner.kept_call.reset();
  for (const Check& check : checks_of_conduct) run_if_it_applies(check, runner);
}

void run_brief_checks(CaseRunner& runner) {
  named(runner.name_of(Pattern::whole), [&] { runner.kept_call = runner.run(Pattern::whole); });
  for (const Pattern pattern : patterns_of(runner.workload)) {
    runner.trials.forget();  // Fresh pages cost more than the rest of a large case.
    if (pattern == Pattern::random || pattern >= Pattern::composed)
      named(runner.name_of(pattern), [&] { runner.run_again(pattern, &StagedCall::run, all_ones); });
  }
}

void check_stream_order(CaseRunner& runner, Draw draw) {
  StagedCall& call = *runner.kept_call;
  Device& device = runner.device();
  const TestData data = runner.data(draw);
  const Watch watch = call.watch();
  watch.arm();
  call.hold();
  call.load(data);
  call.launch();
  device.release();
  call.finish_unawaited();
  watch.mark_end();
  call.settling([&] { watch.judge(); });
  try {
    call.verify();
    runner.kept_values = draw;
  } catch (const WrongValues& wrong) {
    runner.run_again(draw);
    throw WrongResult(fmt::format(
        "{}; {}", wrong.what(),
        device.is_gpu()
            ? "it is right if its inputs are ready before the call: does a launch omit the stream?"
            : "it was right when launched again"));
  }
}

}  // namespace rowbench::suite
