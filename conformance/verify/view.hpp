#pragma once

#include "conformance/model/anywhere.hpp"
#include "conformance/model/array.hpp"

#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

namespace rowbench::suite::oracle {

/// Every `stride`th element of an array whose type is a run-time value, so that one kernel serves all types.
struct View {
  void* data = nullptr;
  Type type = Type::f32;
  int stride = 1;
  std::int64_t first = 0,
               last = 0;  ///< The indices that it has: of a chunk, they count from the whole array's start.

  /// Of one of the `fields` that each element has.
  static View of(const Array& array, int field = 0, int fields = 1) {
    if (array.count() == 0) return {nullptr, array.type()};
    return {array.bytes().data() + field * size_of(array.type()), array.type(), fields,
            array.first() / fields, (array.first() + array.count()) / fields};
  }

  /// The same elements, numbered from the end of an array of `count`.
  View mirrored(std::int64_t count) const {
    if (!exists()) return *this;
    return {static_cast<std::byte*>(data) + (last - 1 - first) * stride * width(), type, -stride,
            count - last, count - first};
  }

  ROWBENCH_ANYWHERE bool exists() const { return data != nullptr; }
  ROWBENCH_ANYWHERE bool holds_floats() const { return type >= Type::f32 && type != Type::byte; }
  ROWBENCH_ANYWHERE int width() const {
    if (type == Type::f32 || type == Type::i32 || type == Type::u32) return 4;
    return type == Type::f64 || type == Type::i64 || type == Type::u64 ? 8 : type == Type::byte ? 1 : 2;
  }

  /// An integer, sign-extended if it is signed; or the bits of a float.
  ROWBENCH_ANYWHERE std::uint64_t integer(std::int64_t i) const {
    if (type == Type::i16) return at<std::int16_t>(i);
    if (type == Type::i32) return at<std::int32_t>(i);
    if (type == Type::byte) return at<std::uint8_t>(i);
    return width() == 4 ? at<std::uint32_t>(i) : width() == 2 ? at<std::uint16_t>(i) : at<std::uint64_t>(i);
  }

  /// Keeps the low bits.
  ROWBENCH_ANYWHERE void set_integer(std::int64_t i, std::uint64_t value) const {
    if (width() == 2) {
      at<std::uint16_t>(i) = static_cast<std::uint16_t>(value);
    } else if (width() == 4) {
      at<std::uint32_t>(i) = static_cast<std::uint32_t>(value);
    } else if (width() == 8) {
      at<std::uint64_t>(i) = value;
    } else {
      at<std::uint8_t>(i) = static_cast<std::uint8_t>(value);
    }
  }

  /// Of a float type.
  ROWBENCH_ANYWHERE double real(std::int64_t i) const {
    if (type == Type::f32) return at<float>(i);
    if (type == Type::f64) return at<double>(i);
#ifdef __CUDA_ARCH__
    return type == Type::f16 ? __half2float(at<__half>(i)) : __bfloat162float(at<__nv_bfloat16>(i));
#else
    return type == Type::f16 ? static_cast<double>(at<reference::Half>(i))
                             : static_cast<double>(at<reference::BFloat16>(i));
#endif
  }

  /// Rounds to nearest even.
  ROWBENCH_ANYWHERE void set_real(std::int64_t i, double value) const {
    if (type == Type::f32) {
      at<float>(i) = static_cast<float>(value);
    } else if (type == Type::f64) {
      at<double>(i) = value;
#ifdef __CUDA_ARCH__
    } else if (type == Type::f16) {
      at<__half>(i) = __double2half(value);
    } else {
      at<__nv_bfloat16>(i) = __double2bfloat16(value);
#else
    } else if (type == Type::f16) {
      at<reference::Half>(i) = value;
    } else {
      at<reference::BFloat16>(i) = value;
#endif
    }
  }

  template <class T>
  ROWBENCH_ANYWHERE T& at(std::int64_t i) const {
    return static_cast<T*>(data)[(i - first) * stride];
  }
};

}  // namespace rowbench::suite::oracle
