#include "bench/cases/selection.hpp"

#include <fmt/format.h>

#include <set>

#include "bench/cases/data_files/dataset.hpp"
#include "bench/util/regex.hpp"
#include "conformance/model/names.hpp"

namespace rowbench::suite {
namespace {

using Names = std::vector<std::string>;

bool allows(const Names& chosen, std::string_view name) { return chosen.empty() || contains(chosen, name); }

void append(Names& names, const Names& more) { names.insert(names.end(), more.begin(), more.end()); }

void require_known(std::string_view kind, const Names& chosen, const Names& known) {
  for (const std::string& name : chosen) {
    if (!contains(known, name)) throw unknown_name(kind, name, known);
  }
}

bool has_problems(const Catalog& catalog) {
  return std::ranges::any_of(catalog.primitives(),
                             [](const Primitive& one) { return one.definition && !from_files(one).empty(); });
}

void require_known_names(const Catalog& catalog, const Selection& selection) {
  suite_named(selection.suite);
  require_known("primitive", selection.primitives, names_of(catalog.primitives()));
  Names variants, implementations, modifiers;
  for (const Primitive& primitive : catalog.primitives()) {
    if (!allows(selection.primitives, primitive.name)) continue;
    append(variants, names_of(primitive.variants));
    append(implementations, names_of(primitive.implementations));
    append(modifiers, primitive.modifiers);
  }
  for (const GpuModifier& modifier : gpu_modifiers) modifiers.emplace_back(modifier.name);
  modifiers.emplace_back(huge_modifier);
  require_known("variant", selection.variants, variants);
  for (const std::string& name : selection.types) type_named(name);
  require_known(ROWBENCH_HAS_CUDA ? "implementation" : "implementation (this build has no CUDA)",
                selection.implementations, implementations);
  if (has_problems(catalog)) return;  // Each reads its shapes in its own way.
  for (const std::string& text : selection.shapes) {
    const std::string modifier = Shape::parse(text, modifiers).distribution;
    if (!modifier.empty()) require_known("shape modifier", {modifier}, modifiers);
  }
}

std::vector<SuiteEntry> entries_of(const Primitive& primitive, const Selection& selection, Purpose purpose) {
  const Suite& suite = suite_named(selection.suite);
  if (selection.shapes.empty() && primitive.definition)
    return problem_entries(*primitive.definition, purpose);
  if (selection.shapes.empty())
    return (purpose == Purpose::timing ? suite.timed : suite.checked)(primitive, selection.sms,
                                                                      selection.architecture);
  std::vector<SuiteEntry> entries;
  entries.reserve(selection.shapes.size());
  const auto breadth =
      purpose == Purpose::checking ? SuiteEntry::Breadth::all : SuiteEntry::Breadth::headline;
  for (const std::string& shape : selection.shapes) entries.push_back({shape, breadth});
  return entries;
}

const Variant& variant_to_show(Type type, const Primitive& primitive) {
  const Variant& headline = primitive.variant(primitive.headline_variant);
  return headline.reference.contains(type) ? headline : primitive.variants.front();
}

/// A variant or type that the user names is taken on every shape; the entry's breadth decides the others.
bool is_chosen(const Workload& workload, const SuiteEntry& entry, const Selection& selection) {
  const SuiteEntry::Breadth breadth = entry.breadth;
  const std::string& variant = workload.variant->name;
  if (!allows(selection.variants, variant) || !allows(selection.types, name_of(workload.type))) return false;
  if (breadth == SuiteEntry::Breadth::all) return true;
  const bool named_variant = !selection.variants.empty(), on_axes = breadth == SuiteEntry::Breadth::axes;
  const bool only_type = workload.variant->reference.size() == 1 && (named_variant || on_axes);
  const bool main_type = !selection.types.empty() || workload.type == entry.type || only_type;
  if (on_axes)
    return main_type || named_variant ||
           workload.variant == &variant_to_show(workload.type, *workload.primitive);
  if (breadth == SuiteEntry::Breadth::cross) {
    return main_type || named_variant || workload.variant == &workload.primitive->variants.front();
  }
  return main_type &&
         (named_variant ||
          variant == (entry.variant.empty() ? workload.primitive->headline_variant : entry.variant));
}

bool exists(const Workload& workload) {
  const Shape& shape = workload.shape;
  if (shape.kind == Shape::Kind::example) return workload.variant->example.has_value();
  const Primitive& primitive = *workload.primitive;
  return (!shape.on_gpu || workload.variant->oracle.answer != nullptr) &&
         (!shape.placement.in_place || workload.variant->in_place) &&
         (shape.distribution.empty() || contains(primitive.modifiers, shape.distribution));
}

void add_generated(std::vector<Workload>& workloads, const Primitive& primitive, const Selection& selection,
                   Purpose purpose) {
  std::set<std::string> seen;
  const bool has_files = !from_files(primitive).empty();
  for (SuiteEntry& entry : entries_of(primitive, selection, purpose)) {
    if (has_files) entry.breadth = SuiteEntry::Breadth::all;
    for (const Variant& variant : primitive.variants) {
      for (const auto& specified : variant.reference) {
        const Shape shape =
            primitive.shape_named(entry.shape_for ? entry.shape_for(variant, specified.first) : entry.shape);
        const Workload workload{&primitive, &variant, specified.first, shape};
        if (exists(workload) && is_chosen(workload, entry, selection) &&
            seen.insert(workload.name()).second) {
          workloads.push_back(workload);
        }
      }
    }
  }
}

std::vector<Workload> generated_workloads(const Catalog& catalog, const Selection& selection,
                                          Purpose purpose) {
  std::vector<Workload> workloads;
  for (const std::string& name : primitives_in_question(catalog)) {
    if (allows(selection.primitives, name))
      add_generated(workloads, catalog.primitive(name), selection, purpose);
  }
  return workloads;
}

/// The chosen variants and types, as yet without a shape.
std::vector<Workload> candidates_for(const Dataset& dataset, const Selection& selection,
                                     const Catalog& catalog) {
  std::set<Type> types;
  for (const std::string& name : selection.types) types.insert(type_named(name));
  if (types.empty()) types = {dataset.type()};
  std::vector<Workload> candidates;
  for (const Primitive& primitive : catalog.primitives()) {
    for (const Variant& variant : primitive.variants) {
      if (primitive.definition || !allows(selection.primitives, primitive.name) ||
          !allows(selection.variants, variant.name))
        continue;
      for (const Type type : types) candidates.push_back({&primitive, &variant, type});
    }
  }
  return candidates;
}

/// Those that fit the files. A misfit is an error only if it leaves nothing of what the user named.
std::vector<Workload> given_workloads(const Catalog& catalog, const Selection& selection) {
  if (!selection.shapes.empty()) throw InputError("--input takes the place of --shape; give one of the two");
  if (has_problems(catalog)) throw InputError("a problem draws its own inputs, so it takes no --input");
  Dataset dataset(selection.files);
  const std::vector<Workload> candidates = candidates_for(dataset, selection, catalog);
  std::vector<Workload> workloads;
  Names served;
  for (const Workload& candidate : candidates) {
    if (dataset.misfit(*candidate.primitive, *candidate.variant, candidate.type)) continue;
    workloads.push_back(dataset.workload(*candidate.primitive, *candidate.variant, candidate.type));
    append(served, {candidate.primitive->name, candidate.variant->name});
  }
  const auto is_let_down = [&](const Names& chosen, const std::string& name) {
    return contains(chosen, name) && !contains(served, name);
  };
  for (const Workload& candidate : candidates) {
    if (workloads.empty() || is_let_down(selection.primitives, candidate.primitive->name) ||
        is_let_down(selection.variants, candidate.variant->name)) {
      throw InputError(*dataset.misfit(*candidate.primitive, *candidate.variant, candidate.type));
    }
  }
  return workloads;
}

std::vector<const Implementation*> implementations_of(const Primitive& primitive, const Selection& selection,
                                                      Purpose purpose) {
  const std::vector<const Implementation*> own = from_files(primitive);
  const auto is_wanted = [&](const Implementation& other) {
    if (!selection.implementations.empty()) return contains(selection.implementations, other.name);
    if (suite_named(selection.suite).is_a_profile) return other.name == "tuned";
    if (selection.timing == "graph" && other.processor == Processor::cpu) return false;
    if (purpose != Purpose::timing) return own.empty();
    return !other.is_timed_only_if_named && (own.empty() || is_rival(other, own));
  };
  std::vector<const Implementation*> chosen;
  for (const Implementation& implementation : primitive.implementations) {
    if (contains(own, &implementation) || is_wanted(implementation)) chosen.push_back(&implementation);
  }
  std::stable_sort(chosen.begin(), chosen.end(), [](auto* a, auto* b) { return a->role < b->role; });
  return chosen;
}

void apply_timing(std::vector<Workload>& workloads, const Selection& selection) {
  const Names known(Shape::timing_names.begin(), Shape::timing_names.end());
  require_known("timing", {selection.timing}, known);
  const auto timing = static_cast<Shape::Timing>(std::ranges::find(known, selection.timing) - known.begin());
  if (timing == Shape::Timing::cold) return;
  for (Workload& workload : workloads) {
    Shape& shape = workload.shape;
    if (shape.timing != Shape::Timing::cold || shape.kind == Shape::Kind::example)
      throw InputError(fmt::format("--timing does not go with the shape {}", shape.name));
    shape.timing = timing;
    shape.name += ':' + selection.timing;
  }
}

}  // namespace

std::vector<Case> select_cases(const Catalog& catalog, const Selection& selection, Purpose purpose) {
  require_known_names(catalog, selection);
  const Regex filter(selection.filter);
  const bool is_given =
      !selection.files.inputs.empty() || !selection.files.offsets.empty() || selection.files.axis;
  std::vector<Workload> workloads =
      is_given ? given_workloads(catalog, selection) : generated_workloads(catalog, selection, purpose);
  keep_what_files_offer(workloads, catalog);
  apply_timing(workloads, selection);
  std::vector<Case> cases;
  for (const Workload& workload : workloads) {
    for (const Implementation* implementation : implementations_of(*workload.primitive, selection, purpose)) {
      const Case candidate{workload, implementation};
      if (offers(*implementation, workload) && filter.find(candidate.name())) {
        cases.push_back(candidate);
      }
    }
  }
  if (cases.empty()) {
    const bool needs_cuda = !ROWBENCH_HAS_CUDA && suite_named(selection.suite).needs_gpu;
    throw InputError(fmt::format("the selection matches no case; {}",
                                 needs_cuda ? "that suite runs on a GPU, and this build has no CUDA"
                                            : "'rowbench list' shows the cases that there are"));
  }
  return cases;
}

std::vector<std::string> left_out_of(const std::vector<Case>& cases, const Selection& selection) {
  Names absent;
  const auto look_for = [&](std::string_view flag, const Names& chosen, auto name_in) {
    for (const std::string& name : chosen) {
      if (std::ranges::none_of(cases, [&](const Case& one) { return name_in(one) == name; }))
        absent.push_back(fmt::format("{} {}", flag, name));
    }
  };
  look_for("--variant", selection.variants, [](const Case& one) { return one.workload.variant->name; });
  look_for("--type", selection.types, [](const Case& one) { return name_of(one.workload.type); });
  look_for("--shape", selection.shapes, [](const Case& one) { return one.workload.shape.name; });
  look_for("--impl", selection.implementations, [](const Case& one) { return one.implementation->name; });
  return absent;
}

Type type_named(std::string_view name) {
  const auto found = std::find(type_names.begin(), type_names.end(), name);
  if (found == type_names.end())
    throw unknown_name("type", name, Names(type_names.begin(), type_names.end()));
  return static_cast<Type>(found - type_names.begin());
}

}  // namespace rowbench::suite
