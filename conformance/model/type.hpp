// The element types, as run-time values and as C++ types.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "reference/half.hpp"

namespace rowbench::suite {

enum class Type { i16, u16, i32, u32, i64, u64, f32, f64, f16, bf16 };

inline constexpr std::array<std::string_view, 10> type_names{"i16", "u16", "i32", "u32", "i64",
                                                             "u64", "f32", "f64", "f16", "bf16"};

constexpr std::string_view name_of(Type type) { return type_names[static_cast<std::size_t>(type)]; }
constexpr bool is_float(Type type) { return type >= Type::f32; }

/// Passes a type as an argument.
template <class T>
struct Tag {};

/// Found by overloading, so that CUDA code can add its own 16-bit floats.
constexpr Type type_of(Tag<std::int16_t>) { return Type::i16; }
constexpr Type type_of(Tag<std::uint16_t>) { return Type::u16; }
constexpr Type type_of(Tag<std::int32_t>) { return Type::i32; }
constexpr Type type_of(Tag<std::uint32_t>) { return Type::u32; }
constexpr Type type_of(Tag<std::int64_t>) { return Type::i64; }
constexpr Type type_of(Tag<std::uint64_t>) { return Type::u64; }
constexpr Type type_of(Tag<float>) { return Type::f32; }
constexpr Type type_of(Tag<double>) { return Type::f64; }
constexpr Type type_of(Tag<reference::Half>) { return Type::f16; }
constexpr Type type_of(Tag<reference::BFloat16>) { return Type::bf16; }

template <class... Ts>
struct Types {
  static constexpr int count = sizeof...(Ts);
  template <class... More>
  using With = Types<Ts..., More...>;

  /// Calls `visit(Tag<T>{})` for each type.
  template <class Visit>
  static void for_each(Visit visit) {
    (visit(Tag<Ts>{}), ...);
  }
};

using CommonTypes = Types<std::int32_t, float, double>;
using CommonFloats = Types<float, double, reference::BFloat16>;
using EightTypes = CommonTypes::With<std::int16_t, std::uint16_t, std::uint32_t, std::int64_t, std::uint64_t>;
using AllTypes = EightTypes::With<reference::Half, reference::BFloat16>;

/// Calls `visit(Tag<T>{})` for the C++ type that `type` stands for.
template <class Visit>
void visit_type(Type type, Visit visit) {
  AllTypes::for_each([&](auto tag) {
    if (type_of(tag) == type) visit(tag);
  });
}

constexpr std::int64_t size_of(Type type) {
  constexpr std::array<std::int64_t, type_names.size()> sizes{2, 2, 4, 4, 8, 8, 4, 8, 2, 2};
  return sizes[static_cast<std::size_t>(type)];
}

/// The bits of an integer type's lowest value. Those of its highest are their complement.
constexpr std::uint64_t lowest_integer(Type type) {
  const bool is_signed = type == Type::i16 || type == Type::i32 || type == Type::i64;
  return is_signed ? std::uint64_t{1} << (8 * size_of(type) - 1) : 0;
}

}  // namespace rowbench::suite
