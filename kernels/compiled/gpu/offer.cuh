// Each type and layout costs seconds of compiling. Python converts or transposes arrays for which there is no
// kernel.
#pragma once

#include <compiled/parts.hpp>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <rowbench/execution.cuh>
#include <rowbench/layouts.hpp>

namespace rowbench::compiled {

template <>
inline constexpr std::string_view name_of<__half> = "f16";
template <>
inline constexpr std::string_view name_of<__nv_bfloat16> = "bf16";

using i16 = std::int16_t;
using u16 = std::uint16_t;
using i32 = std::int32_t;
using u32 = std::uint32_t;
using i64 = std::int64_t;
using u64 = std::uint64_t;
using f32 = float;
using f64 = double;
using f16 = __half;
using bf16 = __nv_bfloat16;

template <class T>
concept Float = !std::integral<T>;
/// The types that arrays usually have.
template <class T>
concept Usual = Float<T> || OneOf<T, i32, i64>;

/// Every layout in `f32`, and an axis in the other usual types.
template <class T>
inline constexpr Reach usual_reach = std::same_as<T, f32> ? Reach::all() : Reach::axis_if(Usual<T>);
/// For the first variant of a primitive.
template <class T>
inline constexpr Reach leading_reach = OneOf<T, i32, f64, bf16> ? Reach::all() : usual_reach<T>;
/// Python has no other layouts.
inline constexpr Reach of_arrays{.axis = true, .vectors = true};

/// Returns `run(the call's rows in the library's terms)`.
template <Reach Most>
cudaError_t with_rows(const Call& call, const auto& run) {
  const auto& [rows, inner, gap] = call.shape;
  if constexpr (Most.axis) {
    if (call.layout == Layout::axis) return run(Axis{rows.count(), rows.columns(), inner});
  }
  if constexpr (Most.vectors) {
    if (call.layout == Layout::vectors) return run(VectorRows{rows, inner});
  }
  if constexpr (Most.pitched) {
    if (call.layout == Layout::pitched)
      return run(PitchedRows{rows.count(), rows.columns(), rows.columns() + gap});
  }
  if constexpr (Most.marks) {
    if (call.layout == Layout::flags)
      return run(HeadFlags{static_cast<const std::uint8_t*>(call.marks), rows.items()});
    if (call.layout == Layout::keys)
      return run(EqualKeys{static_cast<const std::int32_t*>(call.marks), rows.items()});
  }
  return call.layout == Layout::adjacent ? run(rows) : cudaErrorInvalidValue;
}

template <class T, class RowsType>
struct GpuCall : Buffers<T> {
  RowsType rows;
  const Execution& on;
};

template <class T, Reach Most, class Run>
int run_on_gpu(const Call& call, const Execution* execution) {
  return with_rows<Most>(call, [&]<class RowsType>(const RowsType& rows) {
    return Run{}(GpuCall<T, RowsType>{{call}, rows, *execution});
  });
}

/// Adds kernels on the type T, each as a lambda that captures nothing and takes a `GpuCall` of the type As.
template <class T, Reach Most, class As = T>
struct GpuOffer {
  Add add;
  bool is_canonical = false;
  std::string_view first_type = name_of<T>;

  template <class Run>
  void operator()(std::string_view name, Run /*run*/) const {
    add({{name, name_of<T>, true, is_canonical, first_type}, Most, run_on_gpu<As, Most, Run>});
  }
};

/// For the canonical order, which has an axis and pitched rows at most.
template <class T, Reach Most>
auto canonical_offer(Add add) {
  return GpuOffer<T, Most & Reach{.axis = true, .pitched = true}>{add, true};
}

}  // namespace rowbench::compiled
