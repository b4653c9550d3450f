// A case's layout in the forms that the peers take. All of it is made untimed.
#pragma once

#include <algorithm>

#include <baselines/places.cuh>

#include "conformance/primitives/on_gpu.cuh"

namespace rowbench::suite {

/// The same call with offsets in place of any flags or keys, and if `from_end` with its rows in reverse.
inline Arguments with_offsets(Arguments a, bool from_end) {
  if (!a.layout.is_marked() && !(a.rows().ragged() && (from_end || a.layout.inner > 1))) return a;
  const RowLayout& rows = a.rows();
  std::vector<std::int64_t> starts(rows.count() + 1);
  for (std::int64_t row = 0; row <= rows.count(); ++row)
    starts[row] = from_end ? rows.items() - rows.begin(rows.count() - row) : rows.begin(row);
  const RowLayout listed(starts);
  const Array offsets = listed.offsets(Type::i32);
  void* const copy = a.allocate(offsets.bytes().size());
  require(cudaMemcpyAsync(copy, offsets.data<void>(), offsets.bytes().size(), cudaMemcpyDefault, a.stream));
  require(cudaStreamSynchronize(a.stream));
  a.operands = {{listed, copy, Type::i32}};
  return a;
}

/// The same, as if its rows were adjacent.
inline Arguments as_packed(const Arguments& a, bool from_end = false) {
  Arguments packed = with_offsets(a, from_end);
  packed.layout = {};
  return packed;
}

inline baselines::Places places_of(const Arguments& a, bool from_end = false) {
  const std::int64_t columns = std::max<std::int64_t>(a.rows().columns(), 1), items = a.rows().items();
  baselines::Places places{static_cast<unsigned>(columns), static_cast<unsigned>(a.layout.inner),
                           static_cast<unsigned>(a.layout.start_of(a.layout.inner, columns)),
                           static_cast<unsigned>(from_end && items > 0 ? items - 1 : 0)};
  if (a.layout.kind != Layout::Kind::vectors) return places;
  int* const stored = a.scratch<int>(items);
  baselines::for_each_index(
      static_cast<int>(items), a.stream,
      baselines::StorePlace{device_rows(as_packed(a)), static_cast<int>(a.layout.inner), stored});
  places.stored = stored;
  return places;
}

}  // namespace rowbench::suite
