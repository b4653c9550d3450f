// Digests of some long rows' inclusive sums in the canonical order, which any processor must meet exactly.
// The order is a format, so they never change. A NumPy model of it made them.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

namespace rowbench::reference {

struct KnownAnswer {
  std::int64_t items;
  std::uint64_t of_floats, of_doubles;

  template <class T>
  std::uint64_t digest() const {
    return sizeof(T) == sizeof(float) ? of_floats : of_doubles;
  }
};

inline constexpr std::array known_answers{KnownAnswer{151'936, 0xafc8b459c774910c, 0xcffb4604fa577b13},
                                          KnownAnswer{2'097'189, 0xefefb0fb7d4b8565, 0x0810986d8533729e}};

/// Their rows. Items are non-negative, and no short sums of them are exact. Each is one correctly rounded
/// division.
template <class T>
std::vector<T> fractions(std::size_t count) {
  std::vector<T> items(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t hash = i * 2654435761U;
    items[i] = static_cast<T>(hash >> 8) / static_cast<T>(hash % 251 + 3);
  }
  return items;
}

template <class T>
std::uint64_t digest_of(std::span<const T> results) {
  using Bits = std::conditional_t<sizeof(T) == sizeof(float), std::uint32_t, std::uint64_t>;
  std::uint64_t digest = 0;
  for (std::uint64_t i = 0; i < results.size(); ++i) digest += std::bit_cast<Bits>(results[i]) * (2 * i + 1);
  return digest;
}

}  // namespace rowbench::reference
