// Floats whose character each row draws for itself: a profile, an offset, a scale, and special values.
#pragma once

#include <cmath>

#include "conformance/model/random.hpp"
#include "conformance/verify/error_bound.hpp"
#include "conformance/verify/rows.hpp"

namespace rowbench::suite::oracle {

/// Which values besides zeros can stand anywhere in a row.
enum class Specials { none, nans, nans_and_infinities };

/// A type's normal numbers lie from 2 to the `lowest` up to 2 to the `highest`.
struct Exponents {
  int lowest, highest;

  static Exponents of(Type type) {
    return type == Type::f64   ? Exponents{-1022, 1024}
           : type == Type::f16 ? Exponents{-14, 16}
                               : Exponents{-126, 128};
  }
  /// One in eight is near each end, and one in four near 0.
  ROWBENCH_ANYWHERE int draw(std::uint64_t bits) const {
    const int near = static_cast<int>(bits >> 3 & 3);
    const int chosen = bits % 8 == 0  ? lowest + near
                       : bits % 8 < 2 ? highest - near
                       : bits % 8 < 4
                           ? near
                           : lowest + static_cast<int>(bits >> 5 & 0xffff) % (highest - lowest + 1);
    return chosen < highest ? chosen : highest;
  }
};

struct ComposedAt {
  View to;
  Random of_rows, of_items;
  Exponents exponents;  ///< Of the scales.
  Specials specials;
  bool has_profile = true;  ///< Or else only noise.

  ROWBENCH_ANYWHERE void operator()(const Place& place) const {
    const std::uint64_t form = of_rows.bits(2 * place.row), range = of_rows.bits(2 * place.row + 1),
                        own = of_items.bits(place.item);
    if (plants_special(place, range >> 32, own)) return;
    const int depth = static_cast<int>(range >> 24 & 31);  // The offset is 2 to this times the profile.
    const double variation = has_profile ? profile(place, form, own) : noise(place.item);
    const double unit = !has_profile || (range >> 29 & 1) == 0
                            ? variation
                            : (range >> 30 & 1 ? 1 : -1) * (0.25 + of_rows.unit(2 * place.row) / 4) +
                                  variation / static_cast<double>(std::int64_t{2} << depth);
    const double value = std::ldexp(0.99 * unit, exponents.draw(range));
    to.set_real(place.item, std::fabs(value) < underflow_of(to.type) ? 0 : value);
  }

 private:
  ROWBENCH_ANYWHERE double noise(std::int64_t index) const { return 2 * of_items.unit(index) - 1; }

  /// The mean of any of: noise, a step, a trend, spikes and runs. It is never 0 for long, or a recurrence
  /// would decay to what its factors' product cannot hold.
  ROWBENCH_ANYWHERE double profile(const Place& place, std::uint64_t form, std::uint64_t own) const {
    const double along = (static_cast<double>(place.column()) + 0.5) / static_cast<double>(place.length());
    const double parts[]{noise(place.item), along > static_cast<double>(form >> 16 & 15) / 16 ? 1.0 : 0.0,
                         form >> 20 & 1 ? along : 1 - along,
                         (own & ((2U << (form >> 21 & 7)) - 1)) == 0 ? 1.0 : 0.0,
                         noise(~(place.item >> (form >> 24 & 15)))};
    double sum = 0x1p-58 * parts[0];
    for (int i = 0; i < 5; ++i) sum += form >> i & 1 ? (form >> (5 + i) & 1 ? parts[i] : -parts[i]) : 0;
    return sum / 5;
  }

  /// One row in four has some of the six kinds: about twice, or in one item of eight.
  ROWBENCH_ANYWHERE bool plants_special(const Place& place, std::uint64_t choices, std::uint64_t own) const {
    if (choices % 4 != 0) return false;
    const std::uint64_t period = choices >> 2 & 1 ? 8 : place.length() / 4 + 1, kind = (own >> 8 & 0xff) % 6;
    if ((own >> 16) % period != 0 || (choices >> (3 + kind) & 1) == 0 ||
        kind / 2 > static_cast<std::uint64_t>(specials))
      return false;
    to.set_real(place.item, (kind % 2 == 0 ? 1 : -1) * (kind < 2 ? 0.0 : HUGE_VAL));
    const std::uint64_t bits = to.integer(place.item);  // A conversion may not keep a NaN's sign.
    if (kind / 2 == 1) to.set_integer(place.item, bits | (bits & (0 - bits)) >> 1);
    return true;
  }
};

}  // namespace rowbench::suite::oracle
