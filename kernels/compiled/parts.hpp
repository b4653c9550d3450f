// The sources that fill the table, and what they share.
#pragma once

#include <compiled/table.hpp>

#include <bit>

namespace rowbench::compiled {

namespace baseline {
void add_vector_kernels(Add add);
}
namespace avx2 {
void add_vector_kernels(Add add);
}
namespace avx512 {
void add_vector_kernels(Add add);
}
void add_scalar_kernels(Add add);

/// The build specialises it for each part.
template <int Number>
void add_gpu_kernels(Add add);

bool run_checked_on_gpu(const Kernel& kernel, Call call, CUstream_st* stream,
                        host::Callback<std::size_t, void*&> allocate);

template <class T>
inline constexpr std::string_view name_of =
    std::floating_point<T> ? (sizeof(T) == 4 ? "f32" : "f64")
    : std::is_signed_v<T>  ? std::array{"i8", "i16", "i32", "i64"}[std::bit_width(sizeof(T)) - 1]
                           : std::array{"u8", "u16", "u32", "u64"}[std::bit_width(sizeof(T)) - 1];

template <class T, class... Ts>
concept OneOf = (std::same_as<T, Ts> || ...);

/// Sums and products wrap alike in both kinds of integer, so an unsigned type uses its twin's code.
template <class T>
using Signed =
    typename std::conditional_t<std::integral<T>, std::make_signed<T>, std::type_identity<T>>::type;

/// A call's buffers, which have the type T unless another is given.
template <class T>
struct Buffers : Call {
  template <class Element = T>
  const Element* in(int index) const {
    return static_cast<const Element*>(inputs[index]);
  }
  template <class Element = T>
  Element* out(int index) const {
    return static_cast<Element*>(outputs[index]);
  }
};

}  // namespace rowbench::compiled
