#include <fmt/format.h>

#include "bench/cases/kernel_files/compiler.hpp"
#include "bench/cases/kernel_files/library.hpp"
#include "bench/cases/kernel_files/offer.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

KernelLibrary library_of(const std::string& file, const Supervision& loading) {
  const std::filesystem::path extension = std::filesystem::path(file).extension();
  if (extension == ".cu") require_cuda_for(file);
  return {extension == ".so" ? std::make_shared<const std::filesystem::path>(std::filesystem::absolute(file))
                             : compile_kernel_file(file),
          file, loading};
}

/// Says which part of the name is wrong: the primitive, the variant or the type.
InputError unknown_function(const Catalog& catalog, const std::string& file, const std::string& function) {
  if (function.starts_with("_Z"))
    return InputError{fmt::format("{} has a function without ROWBENCH_KERNEL before it: {}", file, function)};
  std::vector<std::string> primitives, variants, types;
  for (const Primitive& primitive : catalog.primitives()) {
    const std::string of_primitive = primitives.emplace_back("rowbench_" + primitive.name + "_");
    if (!function.starts_with(of_primitive)) continue;
    for (const Variant& variant : primitive.variants) {
      const std::string of_variant = variants.emplace_back(of_primitive + variant.name + "_");
      if (function.substr(0, function.rfind('_') + 1) != of_variant) continue;
      for (const auto& specified : variant.reference)
        types.push_back(of_variant + std::string(name_of(specified.first)));
    }
  }
  for (std::string& beginning : primitives) beginning += "VARIANT_TYPE";
  for (std::string& beginning : variants) beginning += "TYPE";
  if (!variants.empty())
    return unknown_name("function of " + file, function, types.empty() ? variants : types);
  return InputError{
      fmt::format("{}{}", unknown_name("function of " + file, function, primitives).what(), problem_hint)};
}

}  // namespace

std::vector<Offer> offers_of_compiled(const std::string& file, const Catalog& catalog,
                                      const Supervision& loading) {
  const KernelLibrary library = library_of(file, loading);
  std::vector<std::string> unmatched = library.functions();
  if (unmatched.empty()) {
    throw InputError(
        fmt::format("{} has no kernel, such as: ROWBENCH_KERNEL int rowbench_scan_inclusive_sum_f32(const "
                    "rowbench_call*)",
                    file));
  }
  Implementation blank = described(file, std::filesystem::path(file).stem(), library.description());
  blank.library = library.path();
  std::vector<Offer> all;
  for (const Primitive& primitive : catalog.primitives()) {
    Implementation offered = blank;
    for (const Variant& variant : primitive.variants) {
      for (const auto& specified : variant.reference) {
        const Type type = specified.first;
        const std::string function =
            fmt::format("rowbench_{}_{}_{}", primitive.name, variant.name, name_of(type));
        if (std::erase(unmatched, function) > 0)
          offered.calls[{variant.name, type}] = library.call_of(function, offered.processor);
      }
    }
    if (!offered.calls.empty()) all.push_back({primitive.name, std::move(offered)});
  }
  if (!unmatched.empty()) throw unknown_function(catalog, file, unmatched.front());
  return all;
}

}  // namespace rowbench::suite
