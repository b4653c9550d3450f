#include "bench/qualify/load/mix.hpp"

#include <fmt/format.h>

#include "conformance/model/errors.hpp"
#include "conformance/verify/trial.hpp"

namespace rowbench::suite::load {
namespace {

constexpr std::int64_t short_row = 1000;

Shape rows_of(std::int64_t items, std::int64_t columns) {
  columns = std::min(columns, items);
  return Shape::parse(fmt::format("{}x{}", items / columns, columns));
}

/// On the longest rows up to 4,096 that it takes.
Case own_case(Workload workload, const Implementation& own, std::int64_t items, Processor processor) {
  items = std::min(items, own.size_limit / workload.primitive->operand_count);
  for (std::int64_t columns = 4096; columns > 0 && own.processor == processor; --columns) {
    workload.shape = rows_of(items, columns);
    if (offers(own, workload)) return {workload, &own};
  }
  throw Skip(own.file + " has no kernel for the GPU that takes regular rows of up to 4,096 items");
}

}  // namespace

/// The scan's one row passes carries between all SMs, and the transform uses the double-precision units.
/// `logsumexp` draws the most power, so it gets most of the time. A sparse sum needs no cooperative launch
/// only if it has more tiles than the GPU holds at once.
const std::vector<LoadEntry>& the_mix() {
  static const std::vector<LoadEntry> mix{
      {"scan", "inclusive_sum", Type::f32, INT64_MAX},
      {"tuple_scan", "inclusive_affine_soa", Type::f32, 4097},
      {"transform_reduce", "logsumexp", Type::f32, 4097, 4},
      {"transform", "multiply_add", Type::f64, 1024},
      {"sparse_sum", "add", Type::f32, short_row, 0, 20000},
  };
  return mix;
}

std::vector<LoadEntry> mix_with_kernel_files(const Catalog& catalog) {
  constexpr std::size_t most = 16;
  std::vector<LoadEntry> mix = the_mix();
  for (const Primitive& primitive : catalog.primitives()) {
    for (const Implementation& own : primitive.implementations) {
      if (own.file.empty()) continue;
      if (!own.promises.reproducible)
        throw InputError(own.file +
                         " must promise to be `reproducible`, since its launches are compared bit for bit");
      for (const auto& [key, call] : own.calls) {
        if (primitive.variant(key.first).outputs.back().extent != Output::Extent::padding_flag)
          mix.push_back({.primitive = primitive.name, .variant = key.first, .type = key.second, .own = &own});
      }
    }
  }
  if (mix.size() > the_mix().size() + most)
    throw InputError(fmt::format("qualify replays at most {} kernels, counting each variant and type", most));
  return mix;
}

Case filling_case(const Catalog& catalog, const LoadEntry& entry, Processor processor,
                  std::int64_t slot_bytes) {
  constexpr std::int64_t sample_items = short_row * short_row;
  const Primitive& primitive = catalog.primitive(entry.primitive);
  Workload workload{&primitive, &primitive.variant(entry.variant), entry.type,
                    rows_of(sample_items, short_row)};
  const std::int64_t room = entry.own != nullptr ? slot_bytes / 2
                                                 : slot_bytes / 32 * 31,  // The rest is for the scratch.
      items = room * sample_items / footprint(workload);
  if (entry.own != nullptr) return own_case(workload, *entry.own, items, processor);
  workload.shape = rows_of(items, entry.columns);
  for (const Implementation& implementation : primitive.implementations) {
    if (implementation.role == (processor == Processor::gpu ? Role::tuned : Role::host) &&
        offers(implementation, workload))
      return {workload, &implementation};
  }
  throw Skip(fmt::format("this build has no kernel for {}/{}/{}", entry.primitive, entry.variant,
                         name_of(entry.type)));
}

Case lone_case(Case filling, const LoadEntry& entry, std::int64_t sms) {
  Shape& shape = filling.workload.shape;
  shape = rows_of(std::min(shape.items, sms * entry.lone_items_per_sm), short_row);
  return filling;
}

}  // namespace rowbench::suite::load
