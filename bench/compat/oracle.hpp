// Helpers for an entry of `Primitive::oracles` that makes a whole trial in one function.
#pragma once

#include "conformance/primitives/ranges.hpp"
#include "conformance/verify/compare.hpp"
#include "conformance/verify/inputs.hpp"

namespace rowbench::suite {

inline const GpuModifier* gpu_modifier_of(const Shape& shape) {
  const auto* found = std::ranges::find(gpu_modifiers, shape.modifier, &GpuModifier::name);
  return found == gpu_modifiers.end() ? nullptr : found;
}

inline std::optional<std::int64_t> find_difference(std::span<const std::byte> a,
                                                   std::span<const std::byte> b) {
  const std::int64_t same = std::ranges::mismatch(a, b).in1 - a.begin();
  return same == std::ssize(a) ? std::nullopt : std::optional(same);
}

struct Mismatch {
  std::int64_t index;
  std::string description;
};

/// `actual` stands for the elements of `expected` from byte `offset` on.
inline std::optional<Mismatch> find_mismatch(const Array& expected, const Array& error_bounds,
                                             std::span<const std::byte> actual, std::int64_t offset = 0,
                                             Device& device = the_cpu()) {
  const std::int64_t first = offset / size_of(expected.type()),
                     count = std::ssize(actual) / size_of(expected.type());
  const Array want = expected.part(first, count),
              bounds = error_bounds.count() > 0 ? error_bounds.part(first, count) : Array();
  std::int64_t wrong = 0;
  Comparisons comparisons(device);
  comparisons.expect_values(want, bounds, actual.data(), [&](std::int64_t index) {
    return describe_mismatch(device, want, bounds, actual.data(), wrong = index);
  });
  const std::optional<std::string> description = comparisons.first_complaint();
  return description ? std::optional(Mismatch{first + wrong, *description}) : std::nullopt;
}

namespace oracle {

template <class Formula>
void write_formula(Device& device, View to, std::int64_t count, Formula formula) {
  for_each_index(device, count, WriteElement<Formula>{to, formula});
}

inline void draw_terms(Oracle& oracle, View to, std::int64_t count, Random random, std::int64_t longest,
                       int factors = 1) {
  if (oracle.recipe().pattern == Pattern::random)
    return write_formula(oracle.device(), to, count, RandomValues{random});
  write_formula(oracle.device(), to, count, WholeValues(to.type, random, longest, factors));
}
inline void draw_summands(Oracle& oracle, int arrays = 1, int factors = 1) {
  draw_summands(oracle, arrays, {factors, false});
}

inline void expect_sums(Oracle& oracle, Terms terms, Target::Keeps keeps, int output = 0) {
  answer_sums(oracle, terms, keeps, output);
  if (oracle.bounds(output).exists()) bound_sums(oracle, terms, keeps, output);
}
inline void expect_ranges(Oracle& oracle, Target::Keeps keeps) {
  draw_ranges(oracle);
  join_ranges(oracle, keeps);
}

/// The least i below `count` for which `test(i)` holds.
template <class Test>
std::optional<std::int64_t> find_index(Device& device, std::int64_t count, Test test) {
  const Array least = device.allocate_array(Type::i64, 1);
  device.fill(least.bytes(), std::byte{0xff});
  for_each_index(device, count, NoteLeast<Test>{least.data<unsigned long long>(), 0, test});
  const std::int64_t found = *device.fetch(Type::i64, least.bytes()).data<std::int64_t>();
  return found < 0 ? std::nullopt : std::optional(found);
}

inline std::optional<Mismatch> find_mismatch(Device& device, const Array& expected, const Array& error_bounds,
                                             std::span<std::byte> actual) {
  return suite::find_mismatch(expected, error_bounds, actual, 0, device);
}

}  // namespace oracle
}  // namespace rowbench::suite
