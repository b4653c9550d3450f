#include "conformance/verify/trial.hpp"

#include <host/parallel.hpp>

#include "conformance/model/errors.hpp"
#include "conformance/verify/error_bound.hpp"
#include "conformance/verify/oracle.hpp"

namespace rowbench::suite {
namespace {

/// Runs a row function over a whole problem, in host memory.
void compute(const RowFunction& function, const Workload& workload, const Problem& problem,
             const std::vector<Array>& outputs) {
  Arguments arguments{.modifier = workload.shape.modifier};
  for (const Operand& operand : problem.operands) {
    arguments.operands.push_back({operand.rows});
    for (const Array& array : operand.arrays) arguments.inputs.push_back(array.data<void>());
  }
  for (const Array& array : outputs) arguments.outputs.push_back(array.data<void>());
  if (workload.primitive->independent_rows) {
    const reference::Rows all = arguments.rows().all();
    const Rows rows = all.offsets != nullptr ? Rows(all.offsets, all.last, arguments.rows().items())
                                             : Rows(all.last, all.columns);
    host::for_each_part({rows}, [&](const host::Part& part) {
      function(arguments, all.part(part.first_row, part.last_row));
    });
  } else {
    function(arguments, arguments.rows().all());
  }
}

std::int64_t results_not_finite(const Trial& trial) {
  std::int64_t count = 0;
  for (const Array& array : trial.expected) {
    visit_type(array.type(), [&]<class T>(Tag<T>) {
      count += std::count_if(array.data<T>(), array.data<T>() + array.count(),
                             [](T value) { return !std::isfinite(static_cast<double>(value)); });
    });
  }
  return count;
}

/// The problem's rows with generated values. Arrays of a fixed type, such as columns, are structure, and
/// stay.
Problem with_generated_values(const Workload& workload, const Problem& given, Draw draw, std::uint64_t seed) {
  const std::vector<RowLayout> rows = given.layouts();
  Problem problem = draw_problem(workload, rows, draw, seed);
  for (std::size_t side = 0; side < rows.size(); ++side) {
    for (std::size_t i = 0; i < workload.variant->inputs.size(); ++i) {
      if (workload.variant->inputs[i]) problem.operands[side].arrays[i] = given.operands[side].arrays[i];
    }
  }
  return problem;
}

/// The given values, but for a thirty-second of each array, so that no earlier answer serves.
Problem with_a_new_stretch(const Workload& workload, const Problem& given, Draw draw, std::uint64_t seed) {
  const Problem problem = with_generated_values(workload, given, draw, seed);
  for (std::size_t side = 0; side < given.operands.size(); ++side) {
    for (std::size_t i = 0; i < workload.variant->inputs.size(); ++i) {
      const Array &from = given.operands[side].arrays[i], &to = problem.operands[side].arrays[i];
      if (workload.variant->inputs[i]) continue;
      const std::int64_t left = from.count() - (from.count() + 31) / 32,
                         before = Random(seed).below(draw.round, left + 1),
                         after = from.count() - (left - before);
      copy_bytes(to.bytes().data(), from.head(before).bytes());
      copy_bytes(to.part(after, 0).bytes().data(), from.part(after, left - before).bytes());
    }
  }
  return problem;
}

std::vector<RowLayout> lay_out(const Workload& workload, const Shape& shape, Random random) {
  const RowLayout rows = RowLayout::draw(shape, random.fork("rows"));
  const auto& custom = workload.primitive->lay_out;
  return custom ? custom(rows, shape, random.fork("operands")) : std::vector{rows};
}

}  // namespace

std::vector<RowLayout> draw_rows(const Workload& workload, std::uint64_t seed) {
  return lay_out(workload, workload.shape, Random(seed));
}

Recipe recipe_of(const Workload& workload, Draw draw, std::uint64_t seed) {
  const Random of_shape = Random(seed).fork(workload.shape.name);
  const auto of = [&](Pattern kind) { return of_shape.fork(static_cast<std::uint64_t>(kind)); };
  const Random random = draw.round == 0 ? of(draw.pattern) : of(draw.pattern).fork("round").fork(draw.round);
  return {workload.type, draw.pattern, random, workload.shape.modifier, of(Pattern::random)};
}

std::vector<Pattern> patterns_of(const Workload& workload) {
  std::vector patterns{Pattern::whole, Pattern::random};
  if (is_float(workload.type) && workload.variant->has_special_values) patterns.push_back(Pattern::special);
  if (workload.shape.kind == Shape::Kind::example) return patterns;
  for (const Pattern pattern : workload.variant->more_patterns) {
    if (is_float(workload.type) || info_of(pattern).suits_integers) patterns.push_back(pattern);
  }
  return patterns;
}

bool rounds(const Variant& variant, Type type, Pattern pattern) {
  return variant.has_bound(type) && (!info_of(pattern).is_exact || !variant.exact_on_whole);
}

Problem draw_problem(const Workload& workload, const std::vector<RowLayout>& rows, Draw draw,
                     std::uint64_t seed, const Problem* earlier) {
  Oracle oracle(the_cpu(), recipe_of(workload, draw, seed), rows);
  oracle.draw(*workload.variant, earlier);
  return oracle.trial().problem;
}

void keep_used_entries(const Variant& variant, Trial& trial,
                       const std::function<std::int64_t(const Array&)>& last_of) {
  std::int64_t used = 0;
  for (std::size_t i = 0; i < variant.outputs.size(); ++i) {
    Array& array = trial.expected[i];
    if (variant.outputs[i].extent == Output::Extent::offsets) used = last_of(array);
    if (variant.outputs[i].extent == Output::Extent::entries) array = array.head(used);
  }
}

Trial solve_without_bounds(const Workload& workload, Problem problem) {
  return solve_by(workload.variant->reference.at(workload.type), workload, std::move(problem));
}

Trial solve_by(const RowFunction& function, const Workload& workload, Problem problem) {
  const Variant& variant = *workload.variant;
  Trial trial{std::move(problem)};
  for (const Output& output : variant.outputs)
    trial.expected.push_back(the_cpu().allocate_array(
        output.type.value_or(workload.type), output.count(trial.problem.rows(), trial.problem.items())));
  trial.error_bounds.resize(trial.expected.size());
  compute(function, workload, trial.problem, trial.expected);
  keep_used_entries(variant, trial,
                    [](const Array& offsets) { return offsets.data<std::int32_t>()[offsets.count() - 1]; });
  return trial;
}

Trial with_bounds(const Workload& workload, Trial trial, Pattern pattern, bool allows_drift) {
  const Variant& variant = *workload.variant;
  if (!rounds(variant, workload.type, pattern)) return trial;
  for (std::size_t i = 0; i < variant.outputs.size(); ++i) {
    const Type type = trial.expected[i].type();
    if (is_float(type))
      trial.error_bounds[i] =
          Array(accumulated(type), variant.outputs[i].count(trial.problem.rows(), trial.problem.items()));
  }
  if (variant.oracle.bound != nullptr) {
    Oracle(the_cpu(), recipe_of(workload, pattern, 0), trial.problem.layouts())
        .bound(variant, trial, allows_drift);
  } else {
    compute(variant.error_bound.at(workload.type), workload, trial.problem, trial.error_bounds);
  }
  return trial;
}

Trial solve(const Workload& workload, Problem problem, Pattern pattern) {
  return with_bounds(workload, solve_without_bounds(workload, std::move(problem)), pattern);
}

Trial given_trial(const Workload& workload, const Problem& given, Draw draw, std::uint64_t seed) {
  if (draw.pattern != Pattern::random)
    return solve(workload, with_generated_values(workload, given, draw, seed), draw.pattern);
  if (draw.round > 0) return solve(workload, with_a_new_stretch(workload, given, draw, seed), draw.pattern);
  Trial trial = solve(workload, given, Pattern::random);
  if (workload.variant->has_special_values) return trial;
  // Some results, such as the mean of an empty row, are not finite on any values.
  const auto on_any_values = [&] {
    return results_not_finite(
        solve_without_bounds(workload, with_generated_values(workload, given, Pattern::whole, seed)));
  };
  if (const std::int64_t count = results_not_finite(trial); count > 0 && count > on_any_values()) {
    throw Skip(
        "on these values the results are not all finite, and so depend on the order of the operations");
  }
  return trial;
}

Trial example_trial(const Workload& workload) {
  const Variant& variant = *workload.variant;
  Trial trial;
  for (const Example::Part& part : variant.example->operands) {
    Operand operand{lay_out(workload, Shape::parse(part.shape), Random(0)).front()};
    for (std::size_t i = 0; i < part.arrays.size(); ++i) {
      operand.arrays.emplace_back(variant.inputs[i].value_or(workload.type), part.arrays[i]);
    }
    trial.problem.operands.push_back(operand);
  }
  for (std::size_t i = 0; i < variant.outputs.size(); ++i) {
    trial.expected.emplace_back(variant.outputs[i].type.value_or(workload.type), variant.example->outputs[i]);
  }
  trial.error_bounds.resize(trial.expected.size());
  return trial;
}

std::int64_t bytes_moved(const Workload& workload, const Trial& trial) {
  std::int64_t bytes = bytes_read(workload, trial.problem.layouts());
  for (const Array& array : trial.expected) bytes += std::ssize(array.bytes());
  return bytes;
}

std::int64_t bytes_read(const Workload& workload, const std::vector<RowLayout>& operands) {
  std::int64_t bytes = 0;
  for (const RowLayout& rows : operands) {
    bytes += rows.items() * workload.shape.layout.mark_bytes();
    if (rows.ragged() && workload.primitive->reads_offsets && !workload.shape.layout.is_marked())
      bytes += (rows.count() / workload.shape.layout.inner + 1) * size_of(rows.offset_type());
    bytes += rows.items() * workload.variant->input_bytes(workload.type);
  }
  return bytes;
}

std::int64_t footprint(const Workload& workload) {
  // Only its reference knows a problem's outputs.
  if (const auto& problem = workload.primitive->definition)
    return 2 * bytes_of(problem->inputs_of(workload.shape, workload.type));
  const int operands = workload.primitive->operand_count;
  const std::int64_t rows = workload.shape.expected_rows(), items = workload.shape.extent() * operands;
  const bool has_offsets = workload.shape.kind != Shape::Kind::regular || workload.primitive->lay_out;
  std::int64_t bytes = has_offsets ? rows * operands * size_of(Type::i32) : 0;
  if (workload.shape.layout.kind == Layout::Kind::vectors) bytes += rows * size_of(Type::i64);
  bytes += items * workload.shape.layout.mark_bytes();
  bytes += items * workload.variant->input_bytes(workload.type);
  for (const Output& output : workload.variant->outputs) {
    bytes += output.count(rows, items) * size_of(output.type.value_or(workload.type));
  }
  return bytes;
}

}  // namespace rowbench::suite
