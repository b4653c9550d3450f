#include "conformance/model/catalog.hpp"

namespace rowbench::suite {

// Each is defined in its own folder.
Primitive declare_scan(), declare_tuple_scan(), declare_transform_reduce(), declare_transform(),
    declare_sparse_sum();

void add_canonical_orders(Catalog& catalog);

/// See parts.cuh.
template <int Number>
void provide_part(Catalog& catalog);

Catalog Catalog::built_in() {
  Catalog catalog;
  for (const auto declare :
       {declare_scan, declare_tuple_scan, declare_transform_reduce, declare_transform, declare_sparse_sum})
    catalog.add(declare());
  add_canonical_orders(catalog);
  [&]<int... Number>(std::integer_sequence<int, Number...>) { (provide_part<Number>(catalog), ...); }
  (std::make_integer_sequence<int, ROWBENCH_GPU_PARTS>{});
  return catalog;
}

}  // namespace rowbench::suite
