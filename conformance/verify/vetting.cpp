#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "conformance/model/errors.hpp"
#include "conformance/verify/compare.hpp"
#include "conformance/verify/problem_trials.hpp"

namespace rowbench::suite {
namespace {

constexpr double small_enough = 1 << 16;
constexpr std::int64_t compared_results = 1 << 22;

/// What a kernel could give as one output without doing the work.
struct Shortcut {
  std::string name;
  std::size_t output;
  std::optional<std::size_t> copied_input;
  Array values;  ///< Otherwise. Empty for a constant, until there is a first answer to take.
};

std::vector<Shortcut> shortcuts_for(const Signature& signature, Device& device) {
  std::vector<Shortcut> all;
  for (std::size_t i = 0; i < signature.outputs.size(); ++i) {
    const Tensor& output = signature.outputs[i];
    const Array zeros = device.allocate_array(output.type(), std::min(output.count(), compared_results));
    device.fill(zeros.bytes(), std::byte{0});
    all.push_back({"zeros", i, std::nullopt, zeros});
    all.push_back({"a constant", i});
    for (std::size_t copied = 0; copied < signature.inputs.size(); ++copied) {
      const Tensor& input = signature.inputs[copied];
      if (input.dtype == output.dtype && input.count() == output.count())
        all.push_back({"a copy of " + input.name, i, copied});
    }
  }
  return all;
}

bool is_refuted(Shortcut& shortcut, const Trial& trial, Device& device) {
  const std::int64_t count = std::min(trial.expected[shortcut.output].count(), compared_results);
  const Array expected = trial.expected[shortcut.output].head(count);
  if (!shortcut.copied_input && shortcut.values.count() == 0) {
    shortcut.values = device.allocate_array(expected.type(), count);
    device.copy(shortcut.values.bytes().data(), expected.bytes());
  }
  const Array& given =
      shortcut.copied_input ? trial.problem.operands[0].arrays[*shortcut.copied_input] : shortcut.values;
  Comparisons comparisons(device);
  comparisons.expect_values(expected, trial.error_bounds[shortcut.output].head(count), given.bytes().data(),
                            [](std::int64_t) { return ""; });
  return comparisons.first_complaint().has_value();
}

/// One output that no shortcut gives is enough.
void require_refutation(const Workload& workload, Device& device) {
  ProblemTrials trials(workload, 0, device);
  const std::vector<Tensor>& outputs = trials.signature().outputs;
  std::vector<Shortcut> left = shortcuts_for(trials.signature(), device);
  const bool is_quick = footprint(workload) <= 1 << 26;
  std::vector<Draw> draws{{Pattern::random, 1}, {Pattern::random, 2}, Pattern::whole};
  if (is_float(workload.type)) draws.insert(draws.end(), {Pattern::scaled, Pattern::ends});
  std::vector<std::string> passing;
  for (const Draw draw : draws) {
    trials.visit(draw, is_quick ? ProblemTrials::Effort::drift : ProblemTrials::Effort::own_error,
                 draw == draws[0], [&](const Trial& trial) {
                   std::vector<Shortcut> kept;
                   for (Shortcut& shortcut : left) {
                     if (!is_refuted(shortcut, trial, device)) kept.push_back(shortcut);
                   }
                   left = kept;
                 });
    passing.clear();
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      const auto first = std::ranges::find(left, i, &Shortcut::output);
      if (first == left.end()) return;
      passing.push_back(fmt::format("{} as '{}'", first->name, outputs[i].name));
    }
  }
  throw UnfitProblem(fmt::format(
      "{} cannot fail, and so judges nothing: {} would pass{}", workload.name(), fmt::join(passing, " and "),
      trials.left_out() > 0 ? "; its reference breaks down on these values, so give its inputs a range"
                            : ""));
}

}  // namespace

/// On the first declared shape, made small if the reference allows it.
void vet_problem(const Workload& workload, Device& device) {
  const Definition& definition = *workload.primitive->definition;
  Workload declared = workload, small = workload;
  declared.shape = definition.shape_named(definition.shapes.front());
  std::vector<std::int64_t> sizes = declared.shape.sizes;
  while (!definition.has_own_inputs &&
         std::accumulate(sizes.begin(), sizes.end(), 1.0, std::multiplies<double>{}) > small_enough)
    *std::ranges::max_element(sizes) /= 2;
  small.shape = definition.shape_named(name_of_sizes(sizes));
  try {
    require_refutation(small, device);
  } catch (const Skip&) {
    if (sizes == declared.shape.sizes) throw;
    require_refutation(declared, device);
  }
}

}  // namespace rowbench::suite
