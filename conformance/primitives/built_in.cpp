#include "conformance/model/catalog.hpp"

namespace rowbench::suite {

// Each is defined in its own folder under conformance/primitives.
Primitive declare_scan(), declare_tuple_scan(), declare_transform_reduce(), declare_transform(),
    declare_sparse_sum();

Catalog Catalog::built_in() {
  Catalog catalog;
  catalog.add(declare_scan());
  catalog.add(declare_tuple_scan());
  catalog.add(declare_transform_reduce());
  catalog.add(declare_transform());
  catalog.add(declare_sparse_sum());
  return catalog;
}

}  // namespace rowbench::suite
