#include "conformance/primitives/descriptor.hpp"

#include "conformance/model/any_layout.hpp"

namespace rowbench::suite {

void add_variant(Primitive& primitive, Variant variant, const std::vector<std::optional<Type>>& buffers,
                 OracleSteps steps, const std::vector<TypedFunctions>& functions) {
  const std::int64_t inputs = std::ssize(buffers) - std::ssize(variant.outputs);
  variant.inputs.assign(buffers.begin(), buffers.begin() + inputs / primitive.operand_count);
  for (std::size_t i = 0; i < variant.outputs.size(); ++i) variant.outputs[i].type = buffers[inputs + i];
  variant.fill = fill_by(steps.draw, variant.inputs);
  if (steps.answer != nullptr) primitive.oracles[variant.name] = steps;
  for (const TypedFunctions& typed : functions) {
    variant.reference[typed.type] = typed.reference;
    if (typed.bound != nullptr && steps.answer != nullptr)
      throw InputError(variant.name + " has an `answer`, so its `bound` must take the oracle too");
    if (typed.bound != nullptr) variant.error_bound[typed.type] = typed.bound;
    if (steps.bound != nullptr && is_float(typed.type))
      variant.error_bound[typed.type] = error_bound_by(steps.bound, variant, typed.type);
    if (typed.host == nullptr) continue;
    Implementation& host =
        primitive.implementations.empty() ? primitive.implement_host() : primitive.implementations.front();
    host.layouts = primitive.layouts;
    host.calls[{variant.name, typed.type}] = on_any_layout(typed.host, variant, typed.type, Threads::all);
  }
  primitive.variants.push_back(std::move(variant));
}

}  // namespace rowbench::suite
