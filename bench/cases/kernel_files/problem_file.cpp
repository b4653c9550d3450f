#include <fmt/format.h>

#include "bench/cases/kernel_files/offer.hpp"
#include "bench/cases/kernel_files/python/problem.hpp"
#include "bench/cases/selection.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {

void add_problem(Definition problem, Catalog& catalog) {
  if (contains(names_of(catalog.primitives()), problem.name)) {
    const auto& other = catalog.primitive(problem.name).definition;
    throw InputError(fmt::format("{} cannot define {}: {} has that name", problem.file, problem.name,
                                 other ? "a problem of " + other->file : "a built-in primitive"));
  }
  try {
    for (const std::string& type : problem.types) type_named(type);
    for (std::string& shape : problem.shapes) shape = name_of_sizes(problem.shape_named(shape).sizes);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}, {}: {}", problem.file, problem.name, error.what()));
  }
  catalog.add(Primitive::of(std::move(problem)));
}

std::vector<std::string> add_problems_of(const std::string& file, Catalog& catalog,
                                         const Supervision& loading) {
  if (!file.ends_with(".py")) throw InputError(fmt::format("--problem takes a .py file, not {}", file));
  if (!std::filesystem::is_regular_file(file)) throw InputError(fmt::format("there is no file {}", file));
  const std::vector<Definition> problems = python::contents_of(file, loading).problems;
  if (problems.empty()) {
    throw InputError(fmt::format(
        "{} has no function under @rowbench.problem, nor KernelBench's Model, get_inputs and get_init_inputs",
        file));
  }
  for (const Definition& problem : problems) add_problem(problem, catalog);
  return names_of(problems);
}

void add_peers(Primitive& problem) {
  const Definition& definition = *problem.definition;
  const Processor processor =
      definition.is_for_numpy ? Processor::cpu : from_files(problem).front()->processor;
  for (const char* name : std::span(python::peer_names).first(definition.is_for_numpy ? 1 : 2)) {
    Implementation& peer =
        problem.implement({.name = name, .role = Role::peer, .processor = processor, .is_interpreted = true});
    for (const Variant& variant : problem.variants) {
      const python::Function function{.name = name,
                                      .variant = problem.name + "/" + variant.name,
                                      .on_gpu = processor == Processor::gpu,
                                      .parameters = definition.inputs.size()};
      for (const auto& [type, unused] : variant.reference)
        peer.calls[{variant.name, type}] = python::call_for_problem("", function, definition, type);
    }
  }
}

}  // namespace rowbench::suite
