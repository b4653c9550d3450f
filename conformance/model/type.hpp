// The element types, as run-time values and as C++ types.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "reference/half.hpp"

namespace rowbench::suite {

/// Only a problem's masks and small integers are `byte`, which has no name and no C++ type.
enum class Type { i16, u16, i32, u32, i64, u64, f32, f64, f16, bf16, byte };

inline constexpr std::array<std::string_view, 10> type_names{"i16", "u16", "i32", "u32", "i64",
                                                             "u64", "f32", "f64", "f16", "bf16"};

constexpr std::string_view name_of(Type type) { return type_names[static_cast<std::size_t>(type)]; }
constexpr bool is_float(Type type) { return type >= Type::f32 && type != Type::byte; }

/// Passes a type as an argument.
template <class T>
struct Tag {};

template <class... Ts>
struct Types {
  static constexpr int count = sizeof...(Ts);
  static constexpr std::array<std::int64_t, count> sizes{sizeof(Ts)...};
  template <class... More>
  using With = Types<Ts..., More...>;

  /// Calls `visit(Tag<T>{})` for each type.
  template <class Visit>
  static void for_each(Visit visit) {
    (visit(Tag<Ts>{}), ...);
  }
};

/// The list's length, if it lacks T.
template <class T, class... Ts>
constexpr int index_in(Types<Ts...>) {
  const std::array<bool, sizeof...(Ts)> is_it{std::same_as<T, Ts>...};
  return static_cast<int>(std::find(is_it.begin(), is_it.end(), true) - is_it.begin());
}

/// In the order of Type.
using AllTypes = Types<std::int16_t, std::uint16_t, std::int32_t, std::uint32_t, std::int64_t, std::uint64_t,
                       float, double, reference::Half, reference::BFloat16>;
using CommonTypes = Types<std::int32_t, float, double>;
using CommonFloats = Types<float, double, reference::BFloat16>;
using EightTypes = CommonTypes::With<std::int16_t, std::uint16_t, std::uint32_t, std::int64_t, std::uint64_t>;

/// CUDA code overloads it for its own 16-bit floats.
template <class T>
constexpr Type type_of(Tag<T>) {
  static_assert(index_in<T>(AllTypes{}) < AllTypes::count, "this is no element type");
  return static_cast<Type>(index_in<T>(AllTypes{}));
}

/// Calls `visit(Tag<T>{})` for the C++ type that `type` stands for.
template <class Visit>
void visit_type(Type type, Visit visit) {
  AllTypes::for_each([&](auto tag) {
    if (type_of(tag) == type) visit(tag);
  });
}

constexpr std::int64_t size_of(Type type) {
  return type == Type::byte ? 1 : AllTypes::sizes[static_cast<std::size_t>(type)];
}

/// The bits of an integer type's lowest value. Those of its highest are their complement.
constexpr std::uint64_t lowest_integer(Type type) {
  const bool is_signed = type == Type::i16 || type == Type::i32 || type == Type::i64;
  return is_signed ? std::uint64_t{1} << (8 * size_of(type) - 1) : 0;
}

}  // namespace rowbench::suite
