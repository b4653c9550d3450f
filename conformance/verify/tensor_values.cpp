// Nothing says along which axes a problem works, so these values have their character along any. Their
// squares and the sums of those never overflow, which in one order of operations they might, and in another
// not.
#include "conformance/verify/tensor_values.hpp"

#include <bit>

#include "conformance/verify/composed.hpp"
#include "conformance/verify/grid.hpp"

namespace rowbench::suite {
namespace {

using oracle::View;

struct TensorFloatAt {
  View to;
  Pattern pattern;
  Random of_items, of_slices;
  std::int64_t slice;  ///< The items under one index of the first axis, or all those of a vector.
  int reach;           ///< The largest scale is 2 to this.
  double spike;        ///< The last item of the pattern `ends`. It ends a line along every axis.

  ROWBENCH_ANYWHERE void operator()(std::int64_t i) const { to.set_real(i, value_at(i)); }

 private:
  ROWBENCH_ANYWHERE double value_at(std::int64_t i) const {
    const double noise = 2 * (of_items.unit(2 * i) + of_items.unit(2 * i + 1) - 1);
    if (pattern == Pattern::random) return noise;
    if (pattern == Pattern::whole) return static_cast<double>(of_items.index(i, 7) - 3);
    // A product of these stays in range, however long it is.
    if (pattern == Pattern::factors)
      return (of_items.bits(~i) % 2 == 0 ? 1 : -1) *
             (1 + noise / (4 * std::sqrt(static_cast<double>(to.last))));
    const std::uint64_t form = of_slices.bits(i / slice);
    if (pattern == Pattern::far) return noise - std::ldexp(1.0, reach / 2 - static_cast<int>(form % 4));
    if (pattern == Pattern::scaled)
      return std::ldexp(form >> 32 & 1 ? std::fabs(noise) : noise,
                        static_cast<int>(form % (2 * reach + 1)) - reach);
    if (pattern == Pattern::ends) return i == to.last - 1 ? spike : noise;
    if (i == 0) return 4 + noise;
    return i == to.last - 1 ? -4 - noise : of_items.index(~i, slice) < 3 ? noise : 0;
  }
};

/// It outweighs all the other items together, where the type has the range, and any narrower type misses it
/// by a third of a step. So its rounding shows in a mean that evens out all the others'.
double spike_for(const Array& array, Random random, int reach) {
  const int bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(array.count())));
  return std::ldexp(1 + (static_cast<double>(random.index(0, 32)) + 1.0 / 3) / 128,
                    array.type() == Type::f16 ? reach : std::max(reach, bits));
}

/// Of eight slices, one has a NaN, one an infinity, and two are half masked by negative ones.
struct TensorSpecialAt {
  View to;
  Random of_items, of_slices;
  std::int64_t slice;

  ROWBENCH_ANYWHERE void operator()(std::int64_t i) const {
    const std::uint64_t kind = (of_slices.bits(0) + i / slice) % 8;
    const bool is_masked = kind == 2 ? of_items.bits(i) % 2 == 0 : kind == 3 && i % slice < slice / 2;
    if (is_masked) to.set_real(i, -HUGE_VAL);
    if (kind < 2 && i % slice == of_items.index(i / slice, slice))
      to.set_real(i, kind == 0 ? std::nan("") : HUGE_VAL);
  }
};

/// Reflects a value at one limit, or between two.
struct TensorRangeAt {
  View to;
  double low, high;

  ROWBENCH_ANYWHERE void operator()(std::int64_t i) const {
    const double size = std::fabs(to.real(i)), share = std::fabs(size - 2 * std::round(size / 2));
    const bool has_low = low > -Definition::Input::no_limit, has_high = high < Definition::Input::no_limit;
    to.set_real(i, !has_high ? low + size : !has_low ? high - size : low + share * (high - low));
  }
};

struct TensorIntegerAt {
  View to;
  Random random;
  std::int64_t low, count;

  ROWBENCH_ANYWHERE void operator()(std::int64_t i) const { to.set_integer(i, low + random.index(i, count)); }
};

}  // namespace

void draw_tensor(Device& device, const Array& to, const Tensor& tensor, const Definition::Input& range,
                 std::size_t index, const Recipe& recipe) {
  const View view = View::of(to);
  const Random random = recipe.random.fork(index), of_slices = random.fork("slices");
  const bool has_low = range.low > -range.no_limit, has_high = range.high < range.no_limit;
  const std::int64_t count = to.count(), slice = tensor.shape.size() < 2 ? count : count / tensor.shape[0];
  const int reach = to.type() == Type::f16 ? 6 : 20;
  if (recipe.pattern == Pattern::special) {
    if (is_float(to.type()) && !has_low && !has_high && !range.finite)
      oracle::for_each_index(device, count, TensorSpecialAt{view, random.fork("special"), of_slices, slice});
    return;
  }
  if (!is_float(to.type())) {
    const bool is_signed = tensor.dtype.starts_with('i');
    const auto low = static_cast<std::int64_t>(has_low ? range.low : is_signed && !has_high ? -100 : 0);
    const auto high = static_cast<std::int64_t>(has_high ? range.high : tensor.dtype == "bool" ? 2 : 100);
    return oracle::for_each_index(device, count, TensorIntegerAt{view, random, low, high - low});
  }
  if (recipe.pattern == Pattern::composed) {
    const std::int64_t columns = tensor.shape.empty() ? 1 : tensor.shape.back();
    oracle::for_each_place(
        device, {count / columns, count, columns},
        oracle::ComposedAt{view, of_slices, random, {-reach, reach}, oracle::Specials::none});
  } else {
    const double spike = (index % 2 == 0 ? 1 : -1) * spike_for(to, random.fork("spike"), reach);
    oracle::for_each_index(device, count,
                           TensorFloatAt{view, recipe.pattern, random, of_slices, slice, reach, spike});
  }
  if (has_low || has_high) oracle::for_each_index(device, count, TensorRangeAt{view, range.low, range.high});
}

}  // namespace rowbench::suite
