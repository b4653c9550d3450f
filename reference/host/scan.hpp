#pragma once

#include <iterator>
#include <numeric>

#include "reference/host/parallel.hpp"
#include "reference/scan.hpp"

namespace rowbench::host {

template <reference::Scan Kind, class T, class In, class Out, class Op>
void scan_range(In first, In last, Out out, Op op) {
  const auto identity = Op::template identity<T>();
  if constexpr (Kind == reference::Scan::inclusive) {
    std::transform_inclusive_scan(first, last, out, op, reference::widen, identity);
  } else {
    std::transform_exclusive_scan(first, last, out, identity, op, reference::widen);
  }
}

template <reference::Scan Kind, class T, class Op>
void scan(const T* in, T* out, Rows rows, Op op) {
  for_each_row(rows, [=](std::int64_t, std::int64_t begin, std::int64_t end) {
    scan_range<Kind, T>(in + begin, in + end, out + begin, op);
  });
}

template <reference::Scan Kind, class T, class Op>
void reverse_scan(const T* in, T* out, Rows rows, Op op) {
  for_each_row(rows, [=](std::int64_t, std::int64_t begin, std::int64_t end) {
    scan_range<Kind, T>(std::reverse_iterator(in + end), std::reverse_iterator(in + begin),
                        std::reverse_iterator(out + end), op);
  });
}

}  // namespace rowbench::host
