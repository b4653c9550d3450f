#pragma once

#include <host/strips.hpp>

namespace rowbench::host {
inline namespace ROWBENCH_ISA {

/// a + b c, and unless `sum` is null a + b + c.
template <class T>
[[gnu::noinline]] void multiply_add_items(std::int64_t count, const T* a, const T* b, const T* c, T* out,
                                          T* sum) {
  using V = Vector<Wide<T>>;
  for_each_place(Along<V>{.length = count, .is_shared = true}, [=](const Place<V>& place) ROWBENCH_INLINED {
    const V x = place.load(a), y = place.load(b), z = place.load(c);
    place.store(out, multiply_add(y, z, x));
    if (sum != nullptr) place.store(sum, x + y + z);
  });
}

}  // namespace ROWBENCH_ISA
}  // namespace rowbench::host
