#include "bench/kernel_files/kernel_files.hpp"

#include <fmt/format.h>

#include <cctype>

#include "bench/kernel_files/compiler.hpp"
#include "bench/kernel_files/library.hpp"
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

void require_cuda_for(const std::string& file) {
  if (!ROWBENCH_HAS_CUDA) throw InputError(fmt::format("{} is for a GPU, and this build has no CUDA", file));
}

KernelLibrary library_of(const std::string& file) {
  const fs::path extension = fs::path(file).extension();
  if (!is_kernel_file(file))
    throw InputError(fmt::format("--kernel takes a .c, .cpp, .cu or .so file, not {}", file));
  if (!fs::is_regular_file(file)) throw InputError(fmt::format("there is no file {}", file));
  if (extension == ".cu") require_cuda_for(file);
  return {extension == ".so" ? fs::absolute(file) : compile_kernel_file(file), file};
}

Processor processor_of(const std::string& file, const rowbench_description& description) {
  const fs::path extension = fs::path(file).extension();
  if (description.processor == ROWBENCH_CPU) return Processor::cpu;
  if (description.processor == ROWBENCH_GPU) return Processor::gpu;
  if (description.processor == 0 && extension != ".so")
    return extension == ".cu" ? Processor::gpu : Processor::cpu;
  throw InputError(
      fmt::format("{} must set `processor` to ROWBENCH_CPU or ROWBENCH_GPU, in rowbench_describe", file));
}

bool takes(const rowbench_description& limits, const Shape& shape) {
  if (shape.kind != Shape::Kind::regular)
    return !limits.regular_rows_only && limits.shortest_row <= 0 && limits.longest_row <= 0 &&
           limits.row_multiple <= 0;
  const std::int64_t length = shape.blocks.front().columns;
  return length >= limits.shortest_row && (limits.longest_row <= 0 || length <= limits.longest_row) &&
         (limits.row_multiple <= 0 || length % limits.row_multiple == 0);
}

/// As yet with no calls.
Implementation described(const std::string& file, const std::string& name, const rowbench_description& own) {
  Implementation implementation{.name = name,
                                .processor = processor_of(file, own),
                                .promises = {.reproducible = own.reproducible,
                                             .capturable = own.capturable,
                                             .no_padding = own.no_padding,
                                             .reentrant = own.reentrant,
                                             .in_place = own.in_place,
                                             .any_alignment = own.any_alignment,
                                             .wide_offsets = own.wide_offsets,
                                             .subnormals = own.subnormals,
                                             .batch_invariant = own.batch_invariant,
                                             .monotone = own.monotone,
                                             .canonical = own.canonical},
                                .takes = std::bind_front(takes, own),
                                .file = file};
  if (own.size_limit > 0) implementation.size_limit = own.size_limit;
  if (own.any_axis) implementation.layouts.push_back(Layout::Kind::axis);
  if (own.pitched_rows) implementation.layouts.push_back(Layout::Kind::pitched);
  if (own.head_flags) implementation.layouts.push_back(Layout::Kind::flags);
  if (own.keys) implementation.layouts.push_back(Layout::Kind::keys);
  if (implementation.processor == Processor::gpu) require_cuda_for(file);
  return implementation;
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
  return unknown_name("function of " + file, function,
                      !types.empty()      ? types
                      : !variants.empty() ? variants
                                          : primitives);
}

void add_file(Catalog& catalog, const std::string& file, const std::string& name) {
  const KernelLibrary library = library_of(file);
  std::vector<std::string> unmatched = library.functions();
  if (unmatched.empty()) {
    throw InputError(
        fmt::format("{} has no kernel, such as: ROWBENCH_KERNEL int rowbench_scan_inclusive_sum_f32(const "
                    "rowbench_call*)",
                    file));
  }
  const Implementation blank = described(file, name, library.description());
  for (const Primitive& primitive : catalog.primitives()) {
    if (contains(names_of(primitive.implementations), name)) {
      throw InputError(fmt::format(
          "an implementation is named '{}' already; rename {}, or give --kernel-name", name, file));
    }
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
    if (!offered.calls.empty()) catalog.primitive(primitive.name).implement(std::move(offered));
  }
  if (!unmatched.empty()) throw unknown_function(catalog, file, unmatched.front());
}

}  // namespace

bool is_kernel_file(const std::string& path) {
  return contains(std::array{".c", ".cpp", ".cu", ".so"}, fs::path(path).extension());
}

void KernelFiles::declare(Flags& flags) {
  flags.texts(
      {"--kernel", "FILE", "Your own kernels (.cu, .cpp, .c or .so), on the variants that they offer"},
      paths);
  flags.text({"--kernel-name", "NAME", "What to call them (default: the file's stem)"}, name);
}

std::vector<std::string> KernelFiles::names() const {
  if (!name.empty() && paths.size() != 1) throw InputError("--kernel-name goes with one --kernel");
  std::vector<std::string> all;
  all.reserve(paths.size());
  for (const std::string& path : paths) all.push_back(name.empty() ? fs::path(path).stem().string() : name);
  return all;
}

Catalog KernelFiles::added_to(Catalog catalog) const {
  const std::vector<std::string> all = names();
  for (std::size_t i = 0; i < paths.size(); ++i) {
    require_plain(all[i]);
    add_file(catalog, paths[i], all[i]);
  }
  return catalog;
}

void KernelFiles::choose_suite_to_time(Selection& selection) const {
  if (!paths.empty() && !selection.names_suite) selection.suite = "quick";
}

}  // namespace rowbench::suite
