#pragma once

#include "reference/host/parallel.hpp"
#include "reference/tuple_scan.hpp"

namespace rowbench::host {

/// C++20 has no zip iterator to give a standard scan, so each thread runs the plain loop on its rows.
template <reference::Scan Kind, class T, class Op>
void tuple_scan(const T* first, const T* second, reference::PairOutput<T> out, Rows rows, Op op) {
  for_each_part(rows, [=](Rows part) { reference::tuple_scan<Kind>(first, second, out, part, op); });
}

template <class T, class Op>
void reverse_tuple_scan(const T* first, const T* second, reference::PairOutput<T> out, Rows rows, Op op) {
  for_each_part(rows, [=](Rows part) { reference::reverse_tuple_scan(first, second, out, part, op); });
}

}  // namespace rowbench::host
