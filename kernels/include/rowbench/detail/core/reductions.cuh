// The reductions that the kernels run.
#pragma once

#include <cuda/std/array>
#include <cuda/std/cmath>
#include <cuda/std/functional>
#include <cuda/std/limits>

#include <rowbench/detail/core/values.cuh>
#include <rowbench/operators.cuh>

namespace rowbench::detail {

/// Operators to which the order of two numbers makes no difference.
template <class Op, class T>
concept Commutes = cuda::std::is_arithmetic_v<T> &&
    (std::same_as<Op, Plus> || std::same_as<Op, Times> || std::same_as<Op, Minimum> ||
     std::same_as<Op, Maximum> || std::same_as<Op, cuda::std::plus<>> ||
     std::same_as<Op, cuda::std::plus<T>>);

/// Reduces rows of `Value`. `Total` is accumulated within a tile, and `Carried` between tiles.
template <class R, class Value>
concept ReductionOf = requires(const R reduction, Value value, typename R::Total total,
                               typename R::Carried carried, int position, std::int64_t begin) {
  // Of the item at a position of the tile.
  { reduction.term(value, position) } -> std::same_as<typename R::Total>;
  // Of a total in the tile that starts at `begin`.
  { reduction.carried(total, begin) } -> std::same_as<typename R::Carried>;
  { reduction.op(total, total) } -> std::same_as<typename R::Total>;
  { reduction.op(carried, carried) } -> std::same_as<typename R::Carried>;
  // The result of a row that has items, given where it begins in the tile or in the input; and of one
  // without.
  reduction.close(total, position);
  reduction.close(carried, begin);
  reduction.empty();
  { R::commutes } -> std::convertible_to<bool>;
};

/// `merge` is `op` for totals in any order.
template <class R, class Value>
concept CommutingReductionOf = ReductionOf<R, Value> && R::commutes &&
    requires(const R reduction, typename R::Total total) {
  { reduction.merge(total, total) } -> std::same_as<typename R::Total>;
};

/// For a reduction whose totals do not depend on where their items lie.
template <class T>
struct PositionFree {
  using Total = T;
  using Carried = T;

  __device__ static T carried(const T& total, std::int64_t) { return total; }
};

/// Whether an integer `Total` would lose a term's fraction, or its bits past those of an int.
template <class Total, class Term>
inline constexpr bool truncates = std::integral<Total>&& Number<Term> &&
                                  (!std::integral<Widened<Term>> ||
                                   sizeof(Term) > greater(sizeof(Total), sizeof(int)));
template <class... Totals, class... Terms>
requires(sizeof...(Totals) == sizeof...(Terms)) inline constexpr bool truncates<
    cuda::std::tuple<Totals...>, cuda::std::tuple<Terms...>> = (truncates<Totals, Terms> || ...);

template <class Init, class Op, class Function>
struct TransformReduction : PositionFree<TotalFor<Op, Widened<Init>>> {
  using Total = TotalFor<Op, Widened<Init>>;
  using Operator = typename Accumulation<Op, Total>::Operator;

  Init init;
  ClosedOp<Total, Op> op;
  mutable Function function;

  template <class Value>
  __device__ Total term(const Value& value, int) const {
    const auto wide = detail::convert<Widened<Value>>(value);
    if constexpr (is_tuple<Value> && !cuda::std::is_invocable_v<Function&, decltype(wide)&>) {
      return as_total(cuda::std::apply(function, wide));
    } else {
      return as_total(function(wide));
    }
  }

  static constexpr bool commutes = Commutes<Operator, PlainOf<Total>>;
  __device__ Total merge(const Total& a, const Total& b) const { return op(a, b); }

  __device__ PlainOf<Total> close(const Total& total, std::int64_t) const {
    return detail::plain(op(detail::convert<Total>(init), total));
  }
  __device__ PlainOf<Total> empty() const { return detail::convert<PlainOf<Total>>(init); }

  /// The host cannot ask what a device function returns, so the total's type cannot follow it.
  template <class Term>
  __device__ static Total as_total(const Term& term) {
    static_assert(!truncates<Total, Term> || !std::same_as<Op, Operator>,
                  "this integer init would truncate each term: give it the terms' type, such as 0.0F for 0");
    return detail::convert<Total>(term);
  }
};

template <class T, bool FindsMinimum = false>
struct ArgmaxReduction {
  /// Narrow integers fill a word anyway.
  using Key = decltype(+T{});

  template <class Position>
  struct Candidate {
    Key value;
    Position position;
  };
  using Total = Candidate<int>;
  using Carried = Candidate<std::int64_t>;

  struct FirstExtreme {
    template <class Position>
    __device__ Candidate<Position> operator()(const Candidate<Position>& a,
                                              const Candidate<Position>& b) const {
      const bool b_wins =
          a.value == a.value && !(FindsMinimum ? b.value >= a.value : b.value <= a.value);  // NaN wins.
      return {b_wins ? b.value : a.value, b_wins ? b.position : a.position};
    }
  } op;

  static constexpr bool commutes = true;
  __device__ Total merge(const Total& a, const Total& b) const {
    return a.position < b.position ? op(a, b) : op(b, a);
  }

  template <class Value>
  __device__ static Total term(const Value& value, int position) {
    return {detail::convert<T>(value), position};
  }
  /// Of adjacent items, the first of which is at `position`.
  template <class Value, std::size_t Count>
  __device__ Total total_of(const cuda::std::array<Value, Count>& values, int position) const {
    Total best = term(values[0], 0);
#pragma unroll
    for (int i = 1; i < static_cast<int>(Count); ++i) best = op(best, term(values[i], i));
    return {best.value, position + best.position};
  }
  __device__ static Carried carried(const Total& total, std::int64_t begin) {
    return {total.value, begin + total.position};
  }

  template <class Position>
  __device__ static std::int64_t close(const Candidate<Position>& best, Position begin) {
    return best.position - begin;
  }
  __device__ static std::int64_t empty() { return -1; }
};

/// Stands for exp(largest) * scaled_sum, and so cannot overflow.
template <class T>
struct ScaledSum {
  T largest;
  T scaled_sum;
};

/// The total after one more item, which `starts` a new one or is joined to the last.
template <class Op, class Total>
__device__ Total with_item(const Op& op, const Total& total, const Total& item, bool starts) {
  return starts ? item : op(total, item);
}
/// That would branch. Any sum is finite, and so counts for nothing at a scale of exp(-inf).
template <class Op>
__device__ ScaledSum<float> with_item(const Op& op, const ScaledSum<float>& total,
                                      const ScaledSum<float>& item, bool starts) {
  return op(ScaledSum<float>{starts ? -INFINITY : total.largest, total.scaled_sum}, item);
}

template <class T>
struct LogSumExpReduction : PositionFree<ScaledSum<T>> {
  using Total = ScaledSum<T>;

  struct Rescale {
    __device__ Total operator()(const Total& a, const Total& b) const {
      const T gap = a.largest - b.largest, scale = exp_of_minus(cuda::std::fabs(gap));
      return {larger_or_nan(a.largest, b.largest), gap < 0
                                                       ? cuda::std::fma(a.scaled_sum, scale, b.scaled_sum)
                                                       : cuda::std::fma(b.scaled_sum, scale, a.scaled_sum)};
    }
  } op;

  static constexpr bool commutes = true;
  __device__ Total merge(const Total& a, const Total& b) const { return op(a, b); }

  __device__ static T larger_or_nan(T a, T b) {
#if __CUDA_ARCH__ >= 800
    if constexpr (std::same_as<T, float>) {
      asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
      return a;
    }
#endif
    return a == a && !(b <= a) ? b : a;
  }

  /// It errs by more the further `x` is below 0, where its value counts for ever less.
  __device__ static float fast_exp(float x) {
#ifdef __CUDA_ARCH__
    float power;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(x * 1.44269504F));
    return power;
#else
    return expf(x);
#endif
  }

  /// The gap between equal infinities is NaN, and counts as none.
  __device__ static float exp_of_minus(float gap) { return fast_exp(fminf(-gap, 0)); }
  __device__ static double exp_of_minus(double gap) { return exp(fmin(-gap, 0.0)); }

  template <class Value>
  __host__ __device__ static Total term(const Value& value, int) {
    return {detail::convert<T>(value), 1};
  }

  /// Finding the largest first takes half the instructions that `op` would. The gaps to an infinite one would
  /// be NaN, and any finite sum serves for it.
  template <class Value, std::size_t Count>
  __device__ static Total total_of(const cuda::std::array<Value, Count>& values, int) {
    T largest = detail::convert<T>(values[0]);
#pragma unroll
    for (std::size_t i = 1; i < Count; ++i) largest = larger_or_nan(largest, detail::convert<T>(values[i]));
    T sum = fast_exp(detail::convert<T>(values[0]) - largest);
#pragma unroll
    for (std::size_t i = 1; i < Count; ++i) sum += fast_exp(detail::convert<T>(values[i]) - largest);
    return {largest, fmaxf(sum, 1)};
  }

  __host__ __device__ static T close(const Total& total, std::int64_t = 0) {
    return total.largest + cuda::std::log(total.scaled_sum);
  }
  __host__ __device__ static T empty() { return -cuda::std::numeric_limits<T>::infinity(); }
};

/// A ScaledSum as a scan accumulates it, converted from an item and to a result.
template <class T>
struct RunningScaledSum : ScaledSum<T> {
  __device__ RunningScaledSum(const ScaledSum<T>& total) : ScaledSum<T>(total) {}
  template <Number Item>
  __device__ explicit RunningScaledSum(const Item& item)
      : ScaledSum<T>(LogSumExpReduction<T>::term(item, 0)) {}

  /// The sum is at least 1, where the fast logarithm errs by less than the additions do.
  template <Number Result>
  __device__ explicit operator Result() const {
    if constexpr (std::same_as<T, float>) {
      return detail::convert<Result>(this->largest + __logf(this->scaled_sum));
    } else {
      return detail::convert<Result>(LogSumExpReduction<T>::close(*this));
    }
  }
};

/// Deviations are taken from the mean so far, so that a large mean cancels nothing.
template <class T>
struct Moments {
  T count, mean, squared_deviations;
};

template <class T>
struct MeanVarianceReduction : PositionFree<Moments<T>> {
  using Total = Moments<T>;

  /// It moves the mean of the larger part: a long step from the other would cancel. Where `b` is known to be
  /// one item, the choice costs nothing.
  struct Pool {
    __host__ __device__ Total operator()(const Total& a, const Total& b) const {
      const bool a_leads = b.count <= 1 || a.count >= b.count;
      const Total large = a_leads ? a : b, small = a_leads ? b : a;
      const T count = a.count + b.count, gap = small.mean - large.mean,
              share = small.count * reciprocal(count), shift = gap * share;
      // An infinite mean would cancel against the infinite gap to it.
      return {count, cuda::std::isinf(large.mean) ? large.mean + small.mean : large.mean + shift,
              (a.squared_deviations + b.squared_deviations) + shift * large.count * gap};
    }
  } op;

  static constexpr bool commutes = false;

  __host__ __device__ static T reciprocal(T count) {
#ifdef __CUDA_ARCH__
    if constexpr (std::same_as<T, float>) {
      asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(count));
      return count;
    } else {
      return __drcp_rn(count);
    }
#else
    return 1 / count;
#endif
  }

  /// Adding -0 changes nothing, so the compiler leaves that out.
  template <class Value>
  __device__ static Total term(const Value& value, int) {
    return {1, detail::convert<T>(value), -T{0}};
  }

  /// The difference is NaN unless the mean is finite, which a lone item's deviation would not show.
  __host__ __device__ static cuda::std::tuple<T, T> close(const Total& total, std::int64_t = 0) {
    return {total.mean, cuda::std::fabs(total.squared_deviations) / total.count + (total.mean - total.mean)};
  }
  __device__ static cuda::std::tuple<T, T> empty() {
    return {cuda::std::numeric_limits<T>::quiet_NaN(), cuda::std::numeric_limits<T>::quiet_NaN()};
  }
};

}  // namespace rowbench::detail
