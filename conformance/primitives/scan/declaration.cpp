#include "conformance/primitives/dense.hpp"
#include "conformance/primitives/ranges.hpp"
#include "reference/host/scan.hpp"

namespace rowbench::suite {

void add_tuned_scan(Primitive&);
void add_thrust_scan(Primitive&);
void add_cub_scan(Primitive&);
ClosedForm scan_closed_form();
Oracles scan_oracles();

namespace {

using reference::Scan;

template <Scan Kind, class Op>
void add_variant(Primitive& scan, Implementation& threaded, const std::string& name, Fill fill,
                 Example example) {
  Variant& variant = scan.variants.emplace_back(Variant{.name = name,
                                                        .outputs = {{"out"}},
                                                        .fill = std::move(fill),
                                                        .example = std::move(example),
                                                        .in_place = true});
  variant.specify(AllTypes{}, []<class T>(Tag<T>, const Arguments& a, reference::Rows rows) {
    reference::scan<Kind>(a.input<T>(), a.output<T>(), rows, Op{});
  });
  if constexpr (std::same_as<Op, reference::Sum>) {
    variant.bound_errors([]<class T>(Tag<T>, const Arguments& a, reference::Rows rows) {
      bound_prefix_sums(a.input<T>(), a.output<Accumulated<T>>(), 1, rows);
    });
  }
  threaded.provide_direct(name, AllTypes{}, []<class T>(Tag<T>, const Arguments& a, Stream) {
    host::scan<Kind>(a.input<T>(), a.output<T>(), a.rows().all(), Op{});
  });
}

}  // namespace

Primitive declare_scan() {
  Primitive scan{
      .name = "scan", .headline_variant = "inclusive_sum", .headline_shapes = regular_and_ragged_sweep()};
  Implementation& threaded = scan.implement_host();

  const Example::Part counting{"4x5",
                               {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19}}};
  const Example::Part digits{"2x4", {{3, 1, 4, 1, 2, 7, 1, 8}}};
  add_variant<Scan::inclusive, reference::Sum>(
      scan, threaded, "inclusive_sum", summands(),
      {{counting}, {{0, 1, 3, 6, 10, 5, 11, 18, 26, 35, 10, 21, 33, 46, 60, 15, 31, 48, 66, 85}}});
  add_variant<Scan::exclusive, reference::Sum>(scan, threaded, "exclusive_sum", summands(),
                                               {{digits}, {{0, 3, 4, 8, 0, 2, 9, 10}}});
  add_variant<Scan::inclusive, reference::Max>(scan, threaded, "inclusive_max", extremes(Trend::rising),
                                               {{digits}, {{3, 3, 4, 4, 2, 7, 7, 8}}});
  add_variant<Scan::inclusive, reference::Min>(scan, threaded, "inclusive_min", extremes(Trend::falling),
                                               {{digits}, {{3, 1, 1, 1, 2, 2, 1, 1}}});
  add_range_variant(scan, "inclusive_ranges", Output::Extent::items);
  scan.oracles = scan_oracles();
  if constexpr (ROWBENCH_HAS_CUDA) {
    scan.add_closed_form(scan_closed_form());
    add_tuned_scan(scan);
    add_thrust_scan(scan);
    add_cub_scan(scan);
  }
  return scan;
}

}  // namespace rowbench::suite
