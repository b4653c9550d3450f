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

Case filling_case(const Catalog& catalog, const LoadEntry& entry, Processor processor,
                  std::int64_t slot_bytes) {
  constexpr std::int64_t sample_items = short_row * short_row;
  const Primitive& primitive = catalog.primitive(entry.primitive);
  Workload workload{&primitive, &primitive.variant(entry.variant), entry.type,
                    rows_of(sample_items, short_row)};
  const std::int64_t room = slot_bytes / 32 * 31;  // The rest is for the scratch.
  workload.shape = rows_of(room * sample_items / footprint(workload), entry.columns);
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
