#include "conformance/model/primitive.hpp"

#include <fmt/format.h>

#include "conformance/model/names.hpp"

namespace rowbench::suite {

std::int64_t Output::count(std::int64_t rows, std::int64_t items) const {
  if (extent == Extent::rows) return rows * fields;
  if (extent == Extent::padding_flag) return 1;
  if (extent == Extent::offsets) return rows + 1;
  return items * fields;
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

Implementation& Primitive::implement_host() {
  return implement({.name = "host",
                    .role = Role::host,
                    .processor = Processor::cpu,
                    .promises = {.reproducible = true, .subnormals = true, .reusable = true}});
}

}  // namespace rowbench::suite
