// Prefix scans of tuples: the calls of scan.cuh, with all that they promise, given a zip iterator.
//
// `op` takes two `cuda::std::tuple`s, of any arity and any mix of types. `out` is another zip, or one array
// of tuples or of plain structs with those fields. Zips of contiguous iterators run as fast as plain arrays.
#pragma once

#include <rowbench/scan.cuh>

namespace rowbench {

template <class... Ins, DeviceIterator Out, class Op = Fieldwise<Plus>, ScanLayout<Out> Layout = Rows>
[[nodiscard]] cudaError_t inclusive_tuple_scan(thrust::zip_iterator<cuda::std::tuple<Ins...>> in, Out out,
                                               const Layout& rows, Op op = {},
                                               const Execution& execution = {}) {
  return rowbench::inclusive_scan(in, out, rows, op, execution);
}

template <class... Ins, DeviceIterator Out, class... Inits, class Op = Fieldwise<Plus>,
          ScanLayout<Out> Layout = Rows>
requires(sizeof...(Ins) == sizeof...(Inits)) [[nodiscard]] cudaError_t
    exclusive_tuple_scan(thrust::zip_iterator<cuda::std::tuple<Ins...>> in, Out out, const Layout& rows,
                         cuda::std::tuple<Inits...> init, Op op = {}, const Execution& execution = {}) {
  return rowbench::exclusive_scan(in, out, rows, init, op, execution);
}

}  // namespace rowbench
