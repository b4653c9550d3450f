// Kernels that are right on ordinary values, and wrong on those of one pattern.
#include <cfloat>
#include <cstring>

#include "conformance/faults/row_kernel.hpp"
#include "conformance/primitives/ranges.hpp"

namespace rowbench::suite {
namespace {

using namespace planted;
using Launch = Planter::Launch;

template <class Body, class T = float>
void launch(const Launch& call) {
  each_row<T>(call, Body{});
}

constexpr int tile = 128;

enum class Shift { online, skips_masked_tiles, from_a_sentinel, only_if_large };

template <Shift Bug>
struct LogSumExp {
  ROWBENCH_ANYWHERE void operator()(const Row<>& row) const {
    const double largest = largest_of(row);
    double shift = Bug == Shift::from_a_sentinel                 ? std::fmax(largest, -1e4)
                   : Bug == Shift::only_if_large && largest < 80 ? 0
                                                                 : largest;
    double sum = 0;
    for (std::int64_t first = 0; first < row.length; first += tile) {
      const Row<> part{0, row.length - first < tile ? row.length - first : tile, row.x + first};
      if (Bug == Shift::skips_masked_tiles && part.x[0] == -HUGE_VALF &&
          part.x[part.length - 1] == -HUGE_VALF)
        continue;
      if (Bug == Shift::online) {
        const double next = largest_of(part, first == 0 ? -HUGE_VALF : static_cast<float>(shift));
        sum *= first == 0 ? 1 : std::exp(shift - next);
        shift = next;
      }
      for (std::int64_t i = 0; i < part.length; ++i) sum += std::exp(part.x[i] - shift);
    }
    row.total() = static_cast<float>(std::isfinite(largest) ? shift + std::log(sum) : largest);
  }
};

enum class Loss { clamps_to_f16, fixed_point, flushes, block_exponent };

template <Loss Bug>
struct LossyScan {
  ROWBENCH_ANYWHERE void operator()(const Row<>& row) const {
    double sum = 0, largest = 0;
    for (std::int64_t i = 0; i < row.length; ++i)
      largest = std::isfinite(row.x[i]) ? std::fmax(largest, std::fabs(double{row.x[i]})) : largest;
    for (std::int64_t i = 0; i < row.length; ++i) {
      double x = row.x[i];
      if (Bug == Loss::clamps_to_f16 && std::isfinite(x)) x = std::fmin(std::fmax(x, -65504.0), 65504.0);
      if (Bug == Loss::fixed_point) x = std::nearbyint(x * 0x1p60) * 0x1p-60;
      if (Bug == Loss::flushes && std::fabs(x) < FLT_MIN) x = 0;
      if (Bug == Loss::block_exponent && std::fabs(x) < largest * 0x1p-36) x = 0;
      row.out[i] = static_cast<float>(sum += x);
    }
  }
};

struct ExclusiveBySubtraction {
  ROWBENCH_ANYWHERE void operator()(const Row<>& row) const {
    double sum = 0;
    for (std::int64_t i = 0; i < row.length; ++i) {
      const double inclusive = sum + row.x[i];
      row.out[i] = static_cast<float>(std::isfinite(inclusive) ? inclusive - row.x[i] : sum);
      sum = inclusive;
    }
  }
};

/// h = P times the sum of b / P, where P is the running product over a few steps; or the plain loop, with its
/// factors kept away from zero.
template <bool Divides>
struct Recurrence {
  ROWBENCH_ANYWHERE void operator()(const Row<>& row) const {
    double product = 1, h = 0, recent = 1, scaled = 0;
    for (std::int64_t i = 0; i < row.length; ++i) {
      const double a =
          Divides ? row.x[i] : std::copysign(std::fmax(std::fabs(double{row.x[i]}), 1e-12), double{row.x[i]});
      recent = i % 4 == 0 ? a : recent * a;
      scaled = (i % 4 == 0 ? h : scaled) + row.y[i] / recent;
      h = Divides ? recent * scaled : a * h + row.y[i];
      row.out[i] = static_cast<float>(product *= a);
      row.second[i] = static_cast<float>(h);
    }
  }
};

enum class Order { of_bits, prefers_positive_zero, flushes, loses_last };

template <Order Bug>
struct Argmax {
  ROWBENCH_ANYWHERE static bool beats(float x, float best) {
    if (std::isnan(x) || std::isnan(best)) return !std::isnan(best);
    if (Bug == Order::of_bits) return key_of(x) > key_of(best);
    if (Bug == Order::flushes) return x > best && (std::fabs(x) >= FLT_MIN || std::fabs(best) >= FLT_MIN);
    return x > best ||
           (Bug == Order::prefers_positive_zero && x == best && std::signbit(best) && !std::signbit(x));
  }
  ROWBENCH_ANYWHERE static std::uint32_t key_of(float x) {
    std::uint32_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return bits >> 31 != 0 ? ~bits : bits | 1U << 31;
  }
  ROWBENCH_ANYWHERE void operator()(const Row<>& row) const {
    std::int64_t best = -1;
    for (std::int64_t i = 0; i < row.length - (Bug == Order::loses_last && row.length > 30000 ? 1 : 0); ++i)
      best = best < 0 || beats(row.x[i], row.x[best]) ? i : best;
    row.total<std::int64_t>() = best;
  }
};

/// One thread merges all the rows, and passes over the stored zeros of `b`, or of both.
template <bool OfBoth>
struct MergeWithoutZeros {
  struct Side {
    const std::int32_t *offsets, *columns;
    const float* values;
  };
  Side a, b;
  std::int64_t rows;
  std::int32_t *offsets, *columns;
  float* values;

  ROWBENCH_ANYWHERE void operator()(std::int64_t) const {
    std::int32_t i = 0, j = 0, count = offsets[0] = 0;
    for (std::int64_t row = 1; row <= rows; offsets[row++] = count) {
      while (i < a.offsets[row] || j < b.offsets[row]) {
        const bool from_a = j == b.offsets[row] || (i < a.offsets[row] && a.columns[i] <= b.columns[j]);
        const std::int32_t column = from_a ? a.columns[i] : b.columns[j];
        const float value = from_a ? a.values[i++] : b.values[j++];
        if (value == 0 && (OfBoth || !from_a)) continue;
        const bool joins = count > offsets[row - 1] && columns[count - 1] == column;
        count += joins ? 0 : 1;
        columns[count - 1] = column;
        values[count - 1] = joins ? values[count - 1] + value : value;
      }
    }
  }

  static void launch(const Launch& call) {
    const auto side = [&](std::size_t n) {
      return Side{static_cast<const std::int32_t*>(call.arguments.operands[n].offsets),
                  call.in<std::int32_t>(2 * n), call.in(2 * n + 1)};
    };
    run_each(call.stream != nullptr, call.stream, 1,
             MergeWithoutZeros{side(0), side(1), call.rows().count(), call.out<std::int32_t>(0),
                               call.out<std::int32_t>(1), call.out(2)});
  }
};

/// Each group of four starts from a zero, as if that were the operator's identity.
template <bool Scans>
struct ZeroOnTheLeft {
  JoinRanges join;

  ROWBENCH_ANYWHERE void operator()(const Row<std::uint64_t>& row) const {
    std::uint64_t before = 0, group = 0, total = 0;
    for (std::int64_t i = 0; i < row.length; ++i) {
      before = i % 4 == 0 ? total : before;
      group = i == 0 ? row.x[i] : join(i % 4 == 0 ? 0 : group, row.x[i]);
      total = i < 4 ? group : join(before, group);
      if (Scans) row.out[i] = total;
    }
    if (!Scans) row.total() = total;
  }

  static void launch(const Launch& call) {
    each_row<std::uint64_t>(call, ZeroOnTheLeft{{call.out<std::int32_t>(1), !Scans}});
  }
};

}  // namespace

void plant_value_faults(Planter& planter, Processor on) {
  const Planter::Target sum{"scan", "inclusive_sum", Type::f32, on},
      logsumexp{"transform_reduce", "logsumexp", Type::f32, on},
      argmax{"transform_reduce", "argmax", Type::f32, on},
      affine{"tuple_scan", "inclusive_affine_soa", Type::f32, on}, add{"sparse_sum", "add", Type::f32, on};
  planter.plant("masked_tile_gives_nan", logsumexp, "masked rows", launch<LogSumExp<Shift::online>>)
      .on("3x20011");
  planter.plant("masked_tile_skipped", logsumexp, "masked rows", launch<LogSumExp<Shift::skips_masked_tiles>>)
      .on("3x20011");
  planter
      .plant("sentinel_maximum", logsumexp, "values far from zero", launch<LogSumExp<Shift::from_a_sentinel>>)
      .on("211x63");
  planter
      .plant("shift_only_if_large", logsumexp, "values far from zero",
             launch<LogSumExp<Shift::only_if_large>>)
      .on("211x63");
  planter.plant("clamped_to_f16", sum, "scaled rows", launch<LossyScan<Loss::clamps_to_f16>>);
  planter.plant("fixed_point_sum", sum, "scaled rows", launch<LossyScan<Loss::fixed_point>>).on("211x63");
  planter.plant("one_exponent_for_a_row", sum, "mixed magnitudes", launch<LossyScan<Loss::block_exponent>>);
  planter.plant("exclusive_by_subtraction", {"scan", "exclusive_sum", Type::f32, on}, "mixed magnitudes",
                launch<ExclusiveBySubtraction>);
  planter.plant("divides_by_the_product", affine, "extreme factors", launch<Recurrence<true>>);
  planter.plant("factors_kept_from_zero", affine, "extreme factors", launch<Recurrence<false>>);
  planter.plant("zeros_ordered_by_bits", argmax, "zeros:", launch<Argmax<Order::of_bits>>);
  planter.plant("positive_zero_preferred", argmax, "zeros:", launch<Argmax<Order::prefers_positive_zero>>);
  planter.plant("sum_flushes_subnormals", sum.promising({.subnormals = true}), "subnormals",
                launch<LossyScan<Loss::flushes>>);
  planter.plant("argmax_flushes_subnormals", argmax.promising({.subnormals = true}), "subnormals",
                launch<Argmax<Order::flushes>>);
  planter.plant("last_of_a_long_row_lost", argmax, "row ends", launch<Argmax<Order::loses_last>>)
      .on("1x129852");
  planter.plant("stored_zeros_skipped", add, "zeros:", MergeWithoutZeros<true>::launch).on("211x63");
  planter.plant("right_zeros_skipped", add, "zeros:", MergeWithoutZeros<false>::launch).on("211x63");
  planter.plant("scan_pads_with_zero", {"scan", "inclusive_ranges", Type::u64, on, {.no_padding = true}},
                "padding", ZeroOnTheLeft<true>::launch);
  planter.plant("reduction_pads_with_zero",
                {"transform_reduce", "ranges", Type::u64, on, {.no_padding = true}}, "padding",
                ZeroOnTheLeft<false>::launch);
}

}  // namespace rowbench::suite
