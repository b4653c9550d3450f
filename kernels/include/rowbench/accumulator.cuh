// The type in which the GPU's calls combine items.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <rowbench/accumulator.hpp>

namespace rowbench {
namespace detail {

template <class T, class Op>
struct AccumulatingIn {
  Op op;
};

}  // namespace detail

/// PyTorch's compiler flags remove the conversions of these two.
template <>
struct Accumulator<__half> : Accumulator<float> {};
template <>
struct Accumulator<__nv_bfloat16> : Accumulator<float> {};

/// An operator that makes one call accumulate in T, whatever its other types.
template <class T, class Op>
detail::AccumulatingIn<T, Op> accumulate_in(Op op) {
  return {op};
}

}  // namespace rowbench
