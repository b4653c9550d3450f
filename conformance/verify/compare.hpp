// Comparing what a call left with what it should have, on the processor that holds both.
#pragma once

#include <cmath>
#include <optional>
#include <string>

#include "conformance/device/device.hpp"
#include "conformance/model/anywhere.hpp"
#include "conformance/model/type.hpp"

namespace rowbench::suite {

/// The distance between neighbouring values of a float type.
struct Spacing {
  double relative;   ///< To a normal value.
  double subnormal;  ///< Among the subnormals.

  /// The bound, and one unit in the last place.
  ROWBENCH_ANYWHERE double allowed_error(double expected, double bound) const {
    const double unit = relative * (std::fabs(expected) + bound);
    return bound + (unit < subnormal ? subnormal : unit);
  }
};

constexpr Spacing spacing_of(Type type) {
  if (type == Type::f16) return {0x1p-10, 0x1p-24};
  if (type == Type::bf16) return {0x1p-7, 0x1p-133};
  return type == Type::f32 ? Spacing{0x1p-23, 0x1p-149} : Spacing{0x1p-52, 0x1p-1074};
}

/// In place of a problem's error bound: any result will do; or any that is not finite, but the opposite
/// infinity.
inline constexpr double left_out = -1, any_special_value = -2;

/// An infinity or a NaN must be the expected one.
ROWBENCH_ANYWHERE inline bool agree(double expected, double actual, double allowed_error) {
  if (!std::isfinite(expected) || !std::isfinite(actual))
    return expected == actual || (std::isnan(expected) && std::isnan(actual));
  return std::fabs(actual - expected) <= allowed_error;
}

/// Comparisons that are enqueued together, so that the host waits once. Their arrays must outlive the answer.
class Comparisons {
 public:
  /// Words what is wrong at an index of one comparison's array.
  using Complaint = std::function<std::string(std::int64_t index)>;

  explicit Comparisons(Device& device);

  /// Values must be equal, or both NaN; where `error_bounds` is not empty, a finite float may be off by its
  /// bound plus one unit in the last place.
  void expect_values(const Array& expected, const Array& error_bounds, const std::byte* actual,
                     Complaint complaint);
  void expect_bits(const Array& expected, const std::byte* actual, Complaint complaint);
  void expect_bytes(std::span<const std::byte> expected, const std::byte* actual, Complaint complaint);
  /// That `count` gaps of `width` bytes, which begin `pitch` apart, hold that value. The index is the gap's.
  void expect_gaps(const std::byte* first, std::int64_t width, std::int64_t pitch, std::int64_t count,
                   std::byte value, Complaint complaint);
  /// The index counts the bytes of `first`, and then those of `second`.
  void expect_filled(std::span<const std::byte> first, std::span<const std::byte> second, std::byte value,
                     Complaint complaint);

  /// About the first wrong element of the first comparison that has one.
  std::optional<std::string> first_complaint() const;

 private:
  template <class Test>
  void note(std::int64_t count, Test test, Complaint complaint);

  Device& device_;
  Array least_;
  std::vector<Complaint> complaints_;
};

inline constexpr std::int64_t digest_length = 1 << 22;
/// Up to so many words, of which word i is a hash of the elements i, i + `digest_length`, and so on.
Array digest_of(Device& device, Type type, std::span<const std::byte> memory);

/// "expected 3, got 4", of one element of the arrays that `expect_values` takes.
std::string describe_mismatch(Device& device, const Array& expected, const Array& error_bounds,
                              const std::byte* actual, std::int64_t index);

}  // namespace rowbench::suite
