#include "bench/qualify/load/units.hpp"

#include <algorithm>

#include "reference/half.hpp"

namespace rowbench::suite::load {
namespace {

/// Each operand holds two values. A double has room for every digit that bears on the rounding.
template <class Short>
std::uint64_t short_float_step(const Exercise& exercise, int step, std::uint64_t sum) {
  for (const int shift : {0, 16}) {
    const auto operand = [&](int index) {
      return static_cast<double>(from_bits<Short>(exercise.operand(step, index, 0x70007000) >> shift));
    };
    const double a = operand(0), b = operand(1), c = operand(2);
    for (const Short result : {a + b, b * c, std::same_as<Short, reference::Half> ? a * c + b : a * c})
      sum = Exercise::hash(sum, bits_of(static_cast<float>(static_cast<double>(result))));
  }
  return sum;
}

std::uint64_t sum_of_atomics(const Exercise& exercise) {
  std::array<std::uint32_t, Exercise::cells> sums{}, parities{}, maxima{};
  std::uint64_t sum = 0;
  for (int step = 0; step < Exercise::steps; ++step) {
    const std::uint64_t bits = exercise.operand(step, 0), cell = (bits >> 32) % Exercise::cells;
    const auto word = static_cast<std::uint32_t>(bits);
    sums.at(cell) += word;
    parities.at(cell) ^= word;
    maxima.at(cell) = std::max(maxima.at(cell), word);
    sum += bits;
  }
  for (int cell = 0; cell < Exercise::cells; ++cell)
    sum += Exercise::hash(Exercise::hash(sums.at(cell), std::uint64_t{parities.at(cell)} << 32),
                          maxima.at(cell));
  return sum;
}

std::uint64_t step_of(const Exercise& exercise, int step) {
  if (exercise.unit == Unit::fp32) return float_step<float>(exercise, step);
  if (exercise.unit == Unit::fp64) return float_step<double>(exercise, step);
  if (exercise.unit == Unit::integer) return integer_step(exercise, step);
  if (exercise.unit == Unit::fp16)
    return short_float_step<reference::BFloat16>(exercise, step,
                                                 short_float_step<reference::Half>(exercise, step, step));
  const std::uint64_t word = exercise.random.bits(step);
  return Exercise::hash(step, word) + Exercise::hash(step, ~word);
}

}  // namespace

std::optional<std::uint64_t> right_sum_of(const Exercise& exercise) {
  if (exercise.unit == Unit::special_functions || exercise.unit == Unit::tensor_cores) return std::nullopt;
  if (exercise.unit == Unit::atomics) return Exercise::repeats * sum_of_atomics(exercise);
  const int steps = exercise.unit == Unit::shared_memory ? exercise.shared_words : Exercise::steps;
  std::uint64_t sum = 0;
  for (int step = 0; step < steps; ++step) sum += step_of(exercise, step);
  return Exercise::repeats * sum;
}

}  // namespace rowbench::suite::load
