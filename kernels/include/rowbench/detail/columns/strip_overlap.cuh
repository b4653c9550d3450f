// Whether a scan's strips can overlap, as Lines describes.
#pragma once

#include <rowbench/detail/memory/partial_arrays.cuh>

namespace rowbench::detail {

template <class It>
inline constexpr bool fills_sectors = false;
template <class T>
inline constexpr bool fills_sectors<T*> = sizeof(T) > 1 && sector_bytes % sizeof(T) == 0;
template <class T>
inline constexpr bool fills_sectors<Unused<T>> = true;
template <class... Its>
inline constexpr bool fills_sectors<Zip<Its...>> = (fills_sectors<Its> && ...);

template <class In, class Out>
bool is_in_place(const In* in, const Out* out) {
  return static_cast<const void*>(in) == static_cast<const void*>(out);
}
template <class In, class T>
bool is_in_place(const In*, Unused<T>) {
  return false;
}
template <class In, class... Outs>
bool is_in_place(const In* in, const Zip<Outs...>& out) {
  return cuda::std::apply([&](const auto&... part) { return (detail::is_in_place(in, part) || ...); },
                          out.parts);
}
template <class... Ins, class Out>
bool is_in_place(const Zip<Ins...>& in, const Out& out) {
  return cuda::std::apply([&](const auto&... part) { return (detail::is_in_place(part, out) || ...); },
                          in.parts);
}

/// Strips that overlap would read each other's results in place, which only pointers can rule out.
template <class In, class Out, class Images>
struct StripOverlap {
  static constexpr int items = is_in_memory<In> && fills_sectors<Out> && !Images::keeps_totals
                                   ? sector_bytes / Images::OutImage::narrowest_bytes
                                   : 0;

  static bool is_safe(const In& in, const Out& out) {
    if constexpr (items > 0) {
      return !detail::is_in_place(in, out);
    } else {
      return false;
    }
  }
};

}  // namespace rowbench::detail
