#include "bench/cases/kernel_files/kernel_files.hpp"

#include <fmt/format.h>

#include <cctype>
#include <filesystem>

#include "bench/cases/kernel_files/offer.hpp"
#include "bench/cases/selection.hpp"
#include "bench/util/files.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

namespace fs = std::filesystem;

/// A name goes into case names, lists of flags and shell commands.
void require_plain(const std::string& name) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || contains(std::string_view("_-."), letter);
  };
  if (name.empty() || name.starts_with('-') || !std::ranges::all_of(name, is_plain)) {
    throw InputError(fmt::format("'{}' cannot name an implementation; give --kernel-name a word", name));
  }
}

std::vector<Offer> offers_of(const std::string& file, Catalog& catalog,
                             const std::vector<std::string>& problems, const Supervision& loading) {
  if (!is_kernel_file(file))
    throw InputError(fmt::format("--kernel takes a .c, .cpp, .cu, .so or .py file, not {}", file));
  if (!fs::is_regular_file(file)) throw InputError(fmt::format("there is no file {}", file));
  return fs::path(file).extension() == ".py" ? offers_of_python(file, catalog, problems, loading)
                                             : offers_of_compiled(file, catalog, loading);
}

/// Renames a file's one implementation, or chooses among several.
void apply_name(std::vector<Offer>& offered, const std::string& name) {
  std::vector<std::string> names;
  names.reserve(offered.size());
  for (const Offer& offer : offered) names.push_back(offer.implementation.name);
  if (std::ranges::count(names, names.front()) == std::ssize(names)) {
    for (Offer& offer : offered) offer.implementation.name = name;
    return;
  }
  if (!contains(names, name))
    throw unknown_name("function of " + offered.front().implementation.file, name, names);
  std::erase_if(offered, [&](const Offer& offer) { return offer.implementation.name != name; });
}

void require_unused(const Catalog& catalog, const Implementation& own) {
  for (const Primitive& primitive : catalog.primitives()) {
    if (contains(names_of(primitive.implementations), own.name)) {
      throw InputError(
          fmt::format("an implementation is named '{}' already; rename that of {}, or give --kernel-name",
                      own.name, own.file));
    }
  }
}

/// They are about rows, and so could not be checked.
void require_no_promise_of_order(const Implementation& own) {
  const Promises& promises = own.promises;
  if (promises.batch_invariant || promises.monotone || promises.canonical)
    throw InputError(fmt::format(
        "{}: a problem's kernel cannot promise batch_invariant, monotone or canonical", own.file));
}

}  // namespace

bool is_kernel_file(const std::string& path) {
  return contains(std::array{".c", ".cpp", ".cu", ".so", ".py"}, fs::path(path).extension());
}

void KernelFiles::declare(Flags& flags) {
  flags.add(
      {"--kernel", "FILE", "Your own kernels (.cu, .cpp, .c, .so or .py), on the variants that they offer"},
      Flags::Count::many, [this](const std::string& path) { protect_input(paths.emplace_back(path)); });
  flags.text({"--kernel-name", "NAME", "What to call them, or which of a Python file's functions to take"},
             name);
}

void KernelFiles::declare_problems(Flags& flags) {
  takes_problems = true;
  flags.add({"--problem", "FILE", "Operations of your own, in Python, for the kernels to be judged on"},
            Flags::Count::many,
            [this](const std::string& path) { protect_input(problem_paths.emplace_back(path)); });
}

Catalog KernelFiles::added_to(Catalog catalog, const Supervision& loading) const {
  if (!name.empty() && paths.size() != 1) throw InputError("--kernel-name goes with one --kernel");
  if (!problem_paths.empty() && paths.empty()) throw InputError("--problem needs a --kernel to judge");
  std::vector<std::string> problems;
  for (const std::string& file : problem_paths)
    std::ranges::move(add_problems_of(file, catalog, loading), std::back_inserter(problems));
  for (const std::string& file : paths) {
    std::vector<Offer> offered = offers_of(file, catalog, problems, loading);
    if (!takes_problems)
      std::erase_if(offered, [&](const Offer& offer) {
        return catalog.primitive(offer.primitive).definition != nullptr;
      });
    if (offered.empty())
      throw InputError(fmt::format("{} solves a problem, which only check, run, ab and list take", file));
    if (!name.empty()) apply_name(offered, name);
    for (const Offer& offer : offered) {
      require_plain(offer.implementation.name);
      require_unused(catalog, offer.implementation);
      if (catalog.primitive(offer.primitive).definition) require_no_promise_of_order(offer.implementation);
    }
    for (Offer& offer : offered)
      catalog.primitive(offer.primitive).implement(std::move(offer.implementation));
  }
  for (const std::string& each : primitives_in_question(catalog)) {
    if (Primitive& primitive = catalog.primitive(each); primitive.definition) add_peers(primitive);
  }
  return catalog;
}

std::vector<std::string> KernelFiles::names_in(const Catalog& catalog) const {
  std::vector<std::string> names;
  for (const std::string& file : paths) {
    for (const Primitive& primitive : catalog.primitives()) {
      for (const Implementation* own : from_files(primitive)) {
        if (own->file == file && !contains(names, own->name)) names.push_back(own->name);
      }
    }
  }
  return names;
}

std::vector<std::string> KernelFiles::likely_names() const {
  std::vector<std::string> names = paths;
  for (std::string& each : names) each = name.empty() ? fs::path(each).stem().string() : name;
  return names;
}

void KernelFiles::choose_suite_to_time(Selection& selection) const {
  if (!paths.empty() && !selection.names_suite) selection.suite = "quick";
}

}  // namespace rowbench::suite
