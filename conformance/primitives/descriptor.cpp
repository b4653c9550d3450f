#include "conformance/primitives/descriptor.hpp"

#include "conformance/model/any_layout.hpp"

namespace rowbench::suite {

void add_variant(Primitive& primitive, Variant variant, const std::vector<std::optional<Type>>& buffers,
                 const std::vector<TypedFunctions>& functions) {
  const std::int64_t inputs = std::ssize(buffers) - std::ssize(variant.outputs);
  variant.inputs.assign(buffers.begin(), buffers.begin() + inputs / primitive.operand_count);
  for (std::size_t i = 0; i < variant.outputs.size(); ++i) variant.outputs[i].type = buffers[inputs + i];
  for (const TypedFunctions& typed : functions) {
    variant.reference[typed.type] = typed.reference;
    if (typed.bound != nullptr && variant.oracle.answer != nullptr)
      throw InputError(variant.name + " has an `answer`, so its `bound` must take the oracle too");
    if (typed.bound != nullptr) variant.error_bound[typed.type] = typed.bound;
    if (typed.host == nullptr) continue;
    if (primitive.implementations.empty()) {
      primitive.implement({.name = "host",
                           .role = Role::host,
                           .processor = Processor::cpu,
                           .promises = host_promises,
                           .layouts = primitive.layouts});
    }
    primitive.implementations.front().calls[{variant.name, typed.type}] =
        on_any_layout(typed.host, variant, typed.type, Threads::all);
  }
  primitive.variants.push_back(std::move(variant));
}

}  // namespace rowbench::suite
