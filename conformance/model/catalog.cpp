#include "conformance/model/catalog.hpp"

#include <fmt/format.h>

#include "conformance/model/any_layout.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

/// Nothing is extrapolated from a shape that the GPU makes.
bool suits_modifiers(const Implementation& implementation, const Shape& shape) {
  const Promises& promises = implementation.promises;
  const GpuModifier& placement = shape.placement;
  return implementation.processor == Processor::gpu &&
         (implementation.role != Role::looped || shape.huge || shape.expected_rows() <= looped_rows) &&
         (promises.any_alignment || placement.input_shift + placement.output_shift == 0) &&
         (promises.in_place || !placement.in_place);
}

}  // namespace

std::int64_t Output::count(std::int64_t rows, std::int64_t items) const {
  if (extent == Extent::rows) return rows * fields;
  if (extent == Extent::padding_flag) return 1;
  if (extent == Extent::offsets) return rows + 1;
  return items * fields;
}

Primitive Primitive::of(Definition problem) {
  Variant variant{.name = "forward",
                  .more_patterns = {Pattern::ends, Pattern::far, Pattern::scaled, Pattern::factors,
                                    Pattern::composed, Pattern::lone}};
  for (const std::string& type : problem.types) variant.reference[Tensor{.dtype = type}.type()] = nullptr;
  Primitive primitive{.name = problem.name, .variants = {variant}, .headline_variant = variant.name};
  if (problem.backward) primitive.variants.emplace_back(variant).name = "backward";
  primitive.definition = std::make_shared<const Definition>(std::move(problem));
  return primitive;
}

const Variant& Primitive::variant(std::string_view variant_name) const {
  return find_named(variants, variant_name, "variant");
}

Implementation& Primitive::implement(Implementation implementation) {
  if (contains(names_of(implementations), implementation.name)) {
    throw InputError(fmt::format("{} already has an implementation named '{}'", name, implementation.name));
  }
  return implementations.emplace_back(std::move(implementation));
}

Primitive& Catalog::add(Primitive primitive) {
  Implementation& naive = primitive.implement({.name = "reference",
                                               .role = Role::reference,
                                               .processor = Processor::cpu,
                                               .layouts = primitive.layouts});
  for (const Variant& variant : primitive.variants) {
    for (const auto& [type, solve] : variant.reference) {
      if (solve) naive.calls[{variant.name, type}] = on_any_layout(solve, variant, type, Threads::one);
    }
  }
  return primitives_.emplace_back(std::move(primitive));
}

Primitive& Catalog::primitive(std::string_view name) { return find_named(primitives_, name, "primitive"); }

const Primitive& Catalog::primitive(std::string_view name) const {
  return find_named(primitives_, name, "primitive");
}

std::string Workload::name() const {
  return fmt::format("{}/{}/{}/{}", primitive->name, variant->name, name_of(type), shape.name);
}

bool offers(const Implementation& implementation, const Workload& workload) {
  const Shape& shape = workload.shape;
  if (shape.on_gpu && !suits_modifiers(implementation, shape)) return false;
  const Layout::Kind kind = shape.layout.kind;
  if (kind != Layout::Kind::adjacent && !contains(workload.primitive->layouts, kind)) return false;
  if (!implementation.has_layout(kind, workload.variant->name, workload.type)) return false;
  const std::int64_t size =
      std::max(shape.extent() * workload.primitive->operand_count, shape.expected_rows());
  return implementation.calls.contains({workload.variant->name, workload.type}) &&
         size <= implementation.size_limit && (!implementation.takes || implementation.takes(shape));
}

}  // namespace rowbench::suite
