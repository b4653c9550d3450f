#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/cases/kernel_files/offer.hpp"
#include "bench/cases/kernel_files/python/problem.hpp"
#include "bench/cases/selection.hpp"
#include "bench/util/text.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

rowbench_description description_of(const python::Function& function) {
  rowbench_description own{.processor = function.on_gpu ? ROWBENCH_GPU : ROWBENCH_CPU,
                           .shortest_row = function.limits.at("shortest_row"),
                           .longest_row = function.limits.at("longest_row"),
                           .row_multiple = function.limits.at("row_multiple"),
                           .size_limit = function.limits.at("size_limit"),
                           .any_axis = contains(function.layouts, "axis"),
                           .pitched_rows = function.pitched,
                           .head_flags = contains(function.layouts, "flags"),
                           .keys = contains(function.layouts, "keys")};
  for (const std::string& name : function.promises)
    own.*find_named(file_promises(), name, "promise").described = true;
  return own;
}

/// Whether it has the parameter that would tell it where the rows begin, and needs no other.
bool has_parameters_for(const python::Function& function, const Shape& shape, bool is_always_ragged) {
  const auto fits = [&](std::string_view given) {
    return (given.empty() || contains(function.layouts, given)) &&
           std::ranges::all_of(function.needed_layouts, [&](const std::string& needed) {
             return needed == given || needed == "axis";
           });
  };
  if (is_always_ragged) return fits("offsets");
  if (shape.kind == Shape::Kind::example) return fits("") && fits("offsets");
  if (shape.layout.is_marked()) return fits(shape.layout.kind == Layout::Kind::keys ? "keys" : "flags");
  return fits(shape.kind == Shape::Kind::regular ? "" : "offsets");
}

/// How many outputs there are is known only once the reference has run.
void require_to_suit(const python::Function& function, const Definition& problem) {
  if (function.parameters < problem.inputs.size()) {
    throw InputError(fmt::format("{} has the inputs {}, and it takes {}", problem.name,
                                 fmt::join(names_of(problem.inputs), ", "),
                                 count_of(function.parameters, "array")));
  }
}

/// KernelBench's `ModelNew` names no problem, nor types.
python::Function for_kernelbench(python::Function function, const Catalog& catalog) {
  const auto is_from_there = [](const Primitive& one) {
    return one.definition && one.definition->has_own_inputs;
  };
  if (std::ranges::count_if(catalog.primitives(), is_from_there) != 1)
    throw InputError("ModelNew needs one KernelBench file, as --problem");
  const Definition& problem = *std::ranges::find_if(catalog.primitives(), is_from_there)->definition;
  function.variant = problem.name + "/forward";
  function.types = problem.types;
  function.parameters = problem.inputs.size();
  return function;
}

void require_parameters(const python::Function& function, const Primitive& primitive,
                        const Variant& variant) {
  if (primitive.definition) return require_to_suit(function, *primitive.definition);
  const std::size_t inputs = variant.inputs.size() * static_cast<std::size_t>(primitive.operand_count),
                    all = inputs + variant.outputs.size();
  if (function.arrays != inputs && function.arrays != all) {
    throw InputError(fmt::format("{} takes {} arrays, or {} without its outputs, and not {}",
                                 function.variant, all, inputs, function.arrays));
  }
  if (function.arrays == all && !function.can_write)
    throw InputError("its arrays cannot be written, so it must return its outputs");
  if (primitive.operand_count > 1 && !contains(function.layouts, "offsets"))
    throw InputError(fmt::format("{} needs the parameter `offsets`", primitive.name));
}

/// A name has one set of these for each primitive.
auto terms_of(const python::Function& function) {
  return std::tie(function.on_gpu, function.promises, function.limits, function.pitched, function.layouts,
                  function.needed_layouts);
}

class Offers {
 public:
  Offers(const std::string& file, const Catalog& catalog) : file_(file), catalog_(catalog) {}

  void add(const python::Function& function) {
    const std::size_t slash = function.variant.find('/');
    const std::string named = function.variant.substr(0, slash);
    if (!contains(names_of(catalog_.primitives()), named))
      throw InputError(fmt::format(
          "{}{}", unknown_name("primitive", named, names_of(catalog_.primitives())).what(), problem_hint));
    const Primitive& primitive = catalog_.primitive(named);
    const Variant& variant = primitive.variant(function.variant.substr(slash + 1));
    require_parameters(function, primitive, variant);
    Implementation& implementation = implementation_of(function, primitive);
    for (const std::string& name : function.types) {
      const Type type = type_named(name);
      if (!variant.reference.contains(type))
        throw InputError(fmt::format("{} has no type {}", function.variant, name));
      const Prepare call = primitive.definition
                               ? call_for_problem(file_, function, *primitive.definition, type)
                               : call_of(file_, function, variant, type);
      if (!implementation.calls.try_emplace({variant.name, type}, call).second)
        throw InputError(fmt::format("it offers {}/{} twice", function.variant, name));
    }
  }

  std::vector<Offer> all() && { return std::move(offers_); }

 private:
  Implementation& implementation_of(const python::Function& function, const Primitive& primitive) {
    for (std::size_t i = 0; i < offers_.size(); ++i) {
      if (offers_[i].primitive != primitive.name || firsts_[i].name != function.name) continue;
      if (terms_of(firsts_[i]) == terms_of(function)) return offers_[i].implementation;
      throw InputError(
          fmt::format("its variants of {} differ in their device, promises or shapes", primitive.name));
    }
    Implementation implementation = described(file_, function.name, description_of(function));
    implementation.is_interpreted = true;
    implementation.load = [path = std::filesystem::absolute(file_)] {
      python::Object::harness().call("load", path);
    };
    if (!primitive.definition)
      implementation.takes = [function, within_limits = implementation.takes,
                              is_always_ragged = primitive.operand_count > 1](const Shape& shape) {
        return within_limits(shape) && has_parameters_for(function, shape, is_always_ragged);
      };
    firsts_.push_back(function);
    return offers_.emplace_back(Offer{primitive.name, std::move(implementation)}).implementation;
  }

  const std::string& file_;
  const Catalog& catalog_;
  std::vector<Offer> offers_;
  std::vector<python::Function> firsts_;  ///< The declaration that began each offer.
};

}  // namespace

std::vector<Offer> offers_of_python(const std::string& file, Catalog& catalog,
                                    const std::vector<std::string>& given, const Supervision& loading) {
  const auto [functions, problems] = python::contents_of(file, loading);
  if (functions.empty())
    throw InputError(fmt::format("{} has no function under @rowbench.implements, nor a ModelNew", file));
  for (const Definition& problem : problems) {
    if (problem.has_own_inputs ? given.empty() : !contains(given, problem.name))
      add_problem(problem, catalog);
  }
  Offers offered(file, catalog);
  for (const python::Function& function : functions) {
    try {
      offered.add(function.variant.empty() ? for_kernelbench(function, catalog) : function);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}, {}: {}", file, function.name, error.what()));
    }
  }
  return std::move(offered).all();
}

}  // namespace rowbench::suite
