// Exercises for each unit of an SM. Every SM does the same one, and sums a hash of its results.
#pragma once

#include <array>
#include <cmath>
#include <cstring>
#include <initializer_list>
#include <optional>

#include "conformance/model/random.hpp"

namespace rowbench::suite::load {

enum class Unit { fp32, fp64, fp16, integer, special_functions, tensor_cores, shared_memory, atomics };
inline constexpr std::array<std::string_view, 8> unit_names{
    "fp32", "fp64", "fp16", "integer", "special_functions", "tensor_cores", "shared_memory", "atomics"};

struct Exercise {
  static constexpr int steps = 1 << 14, repeats = 32, cells = 32;

  Unit unit;
  Random random;
  int shared_words = 0;  ///< All the 64-bit words of shared memory that a block can have.
  int spoilt_sm = -1;    ///< For a planted fault: it gets one bit of one result wrong.

  /// Any bits, and so any exponent. In every other step the operands share their `leading` bits, and so meet.
  ROWBENCH_ANYWHERE std::uint64_t operand(int step, int index, std::uint64_t leading = 0) const {
    const std::uint64_t own = random.bits(4 * step + index), mask = step % 2 == 0 ? leading : 0;
    return (own & ~mask) | (random.bits(4 * step) & mask);
  }

  ROWBENCH_ANYWHERE static std::uint64_t hash(std::uint64_t so_far, std::uint64_t result) {
    const std::uint64_t mixed = (so_far ^ result) * 0x9e3779b97f4a7c15;
    return mixed ^ mixed >> 29;
  }
};

/// What one SM made of an exercise.
struct Digest {
  int sm;
  std::uint64_t sum;
};

/// From the CPU, for a unit whose results are specified to the bit.
std::optional<std::uint64_t> right_sum_of(const Exercise& exercise);

/// A NaN's bits are not specified.
template <class Float>
ROWBENCH_ANYWHERE std::uint64_t bits_of(Float value) {
  std::uint64_t bits = 0;
  if (!std::isnan(value)) memcpy(&bits, &value, sizeof value);
  return bits;
}

template <class Float>
ROWBENCH_ANYWHERE Float from_bits(std::uint64_t bits) {
  Float value;
  memcpy(static_cast<void*>(&value), &bits, sizeof value);
  return value;
}

template <class Float>
ROWBENCH_ANYWHERE std::uint64_t float_step(const Exercise& exercise, int step) {
  constexpr std::uint64_t leading = sizeof(Float) == 4 ? 0x7c000000 : 0x7f80000000000000;
  const auto a = from_bits<Float>(exercise.operand(step, 0)),
             b = from_bits<Float>(exercise.operand(step, 1, leading)),
             c = from_bits<Float>(exercise.operand(step, 2));
  std::uint64_t sum = step;
  for (const Float result : {a + b, b * c, std::fma(a, c, b), a / c, std::sqrt(std::fabs(b))})
    sum = Exercise::hash(sum, bits_of(result));
  return Exercise::hash(sum, bits_of(static_cast<float>(c)));
}

ROWBENCH_ANYWHERE inline std::uint64_t integer_step(const Exercise& exercise, int step) {
  const std::uint64_t a = exercise.operand(step, 0), b = exercise.operand(step, 1) >> step % 64 | 1;
  const auto x = static_cast<std::uint32_t>(a), y = static_cast<std::uint32_t>(b);
  std::uint64_t sum = step;
  for (const std::uint64_t result : {a * b, a / b, a - b, a << b % 64, (a & b) ^ (a >> 7),
                                     std::uint64_t{x} * y, std::uint64_t{x % y}, a < b ? a : b})
    sum = Exercise::hash(sum, result);
  return sum;
}

}  // namespace rowbench::suite::load
