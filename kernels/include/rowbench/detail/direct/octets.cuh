// An octet is eight adjacent 16-bit items. Read one by one, they would take a register and a load each, and
// too few bytes would be in flight.
#pragma once

#include <cuda/std/array>

#include <rowbench/detail/core/values.cuh>
#include <rowbench/detail/direct/direct_plan.hpp>
#include <rowbench/detail/memory/transfer.cuh>

namespace rowbench::detail {

template <class Item>
using Octet = cuda::std::array<Item, octet_items>;

/// At any alignment, and with no byte outside it. The middle three words are aligned, wherever it begins.
__device__ inline uint4 read_shifted_octet(const std::uint16_t* items, int odd) {
  const auto* const words = reinterpret_cast<const unsigned*>(items + odd);
  const unsigned a = words[0], b = words[1], c = words[2], lone = items[odd ? 0 : 6], last = items[7];
  const unsigned shift = odd ? 0x5432 : 0x7654;
  return {__byte_perm(lone << 16, a, shift), __byte_perm(a, b, shift), __byte_perm(b, c, shift),
          __byte_perm(odd ? c : lone << 16, last, 0x5432)};
}

/// Reads `count` octets, of at most `Most`, that begin `stride` items apart.
template <int Most, class Item>
__device__ void read_octets(Words<Octet<Item>> (&octets)[Most], const Item* first, int stride, int count) {
  const auto read_each = [&](auto read) {
#pragma unroll
    for (int j = 0; j < Most; ++j) {
      if (j > 0 && j >= count) continue;
      const uint4 words = read(reinterpret_cast<const std::uint16_t*>(first) + j * stride);
      octets[j] = {{words.x, words.y, words.z, words.w}};
    }
  };
  const int past = detail::misalignment(first, sizeof(uint4)) / sizeof(Item);
  if (past == 0) {
    read_each([](const std::uint16_t* items) { return *reinterpret_cast<const uint4*>(items); });
  } else {
    read_each([&](const std::uint16_t* items) { return read_shifted_octet(items, past % 2); });
  }
}

}  // namespace rowbench::detail
