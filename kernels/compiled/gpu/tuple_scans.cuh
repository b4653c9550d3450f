#pragma once

#include <compiled/gpu/offer.cuh>

#include <rowbench/canonical.cuh>
#include <rowbench/recurrence.cuh>
#include <rowbench/scan.cuh>

namespace rowbench::compiled {

auto pairs_in(const auto& c) { return thrust::make_zip_iterator(c.in(0), c.in(1)); }

/// Two arrays, or one of pairs.
template <bool IsSoa, class T>
auto pairs_out(const Buffers<T>& c) {
  if constexpr (IsSoa)
    return thrust::make_zip_iterator(c.out(0), c.out(1));
  else
    return c.template out<cuda::std::tuple<T, T>>(0);
}

template <bool IsCanonical, bool IsExclusive, bool IsSoa>
struct PairSums {
  template <class T, class RowsType>
  cudaError_t operator()(const GpuCall<T, RowsType>& c) const {
    const auto init = std::conditional_t<IsExclusive, cuda::std::tuple<T, T>, detail::Inclusive>{};
    if constexpr (IsCanonical)
      return detail::canonical_scan(pairs_in(c), pairs_out<IsSoa>(c), c.rows, init, Fieldwise<Plus>{}, c.on);
    else
      return detail::scan(pairs_in(c), pairs_out<IsSoa>(c), c.rows, init, Fieldwise<Plus>{}, c.on);
  }
};

template <bool IsCanonical>
void add_pair_sums(const auto& leading, const auto& others) {
  leading("tuple_scan/inclusive_sum_soa", PairSums<IsCanonical, false, true>{});
  others("tuple_scan/inclusive_sum_aos", PairSums<IsCanonical, false, false>{});
  others("tuple_scan/exclusive_sum_soa", PairSums<IsCanonical, true, true>{});
  others("tuple_scan/exclusive_sum_aos", PairSums<IsCanonical, true, false>{});
}

template <class T, Direction Steps>
void add_recurrences(Add add) {
  constexpr bool reverse = Steps == Direction::reverse, trains = OneOf<T, f32, bf16>;
  constexpr Reach plain =
      reverse ? Reach::axis_if(Float<T>) : usual_reach<T> & Reach{Float<T>, true, true, true};
  GpuOffer<T, plain>{add}(
      reverse ? "tuple_scan/reverse_recurrence" : "tuple_scan/recurrence",
      [](const auto& c) { return recurrence<Steps>(c.in(0), c.in(1), c.out(0), c.rows, c.on); });
  if constexpr (!std::same_as<T, f16> && !(reverse && std::same_as<T, bf16>)) {
    GpuOffer<T, Reach::axis_if(trains)>{add}(
        reverse ? "tuple_scan/reverse_seeded_recurrence" : "tuple_scan/seeded_recurrence",
        [](const auto& c) { return recurrence<Steps>(c.in(0), c.in(1), c.in(2), c.out(0), c.rows, c.on); });
  }
  if constexpr (Float<T>) {
    const GpuOffer<T, plain & of_arrays> offer{add};
    offer(reverse ? "tuple_scan/reverse_recurrence_backward" : "tuple_scan/recurrence_backward",
          [](const auto& c) {
            return recurrence_backward<Steps>(c.in(0), c.in(1), c.in(2), c.out(0), c.out(1), c.rows, c.on);
          });
    offer(reverse ? "tuple_scan/reverse_seeded_recurrence_backward" : "tuple_scan/seeded_recurrence_backward",
          [](const auto& c) {
            return recurrence_backward<Steps>(c.in(0), c.in(3), c.in(1), c.in(2), c.out(0), c.out(1),
                                              c.out(2), c.rows, c.on);
          });
  }
}

template <class T>
void add_tuple_scans(Add add) {
  if constexpr (std::is_arithmetic_v<T>) {
    constexpr Reach usual = std::same_as<T, i64> ? Reach{} : usual_reach<T>;
    const GpuOffer<T, usual, Signed<T>> offer{add};
    add_pair_sums<false>(GpuOffer<T, leading_reach<T>, Signed<T>>{add}, offer);
    offer("tuple_scan/inclusive_affine_soa", [](const auto& c) {
      return inclusive_scan(pairs_in(c), pairs_out<true>(c), c.rows, Affine{}, c.on);
    });
    if constexpr (Usual<T>)
      offer("tuple_scan/reverse_affine_soa", [](const auto& c) {
        return reverse_inclusive_scan(pairs_in(c), pairs_out<true>(c), c.rows, Affine{}, c.on);
      });
  }
  if constexpr (std::floating_point<T>) {
    const auto offer = canonical_offer<T, usual_reach<T>>(add);
    add_pair_sums<true>(canonical_offer<T, leading_reach<T>>(add), offer);
    offer("tuple_scan/inclusive_affine_soa", [](const auto& c) {
      return canonical::inclusive_scan(pairs_in(c), pairs_out<true>(c), c.rows, canonical::Affine{}, c.on);
    });
    offer("tuple_scan/reverse_affine_soa", [](const auto& c) {
      return canonical::reverse_inclusive_scan(pairs_in(c), pairs_out<true>(c), c.rows, canonical::Affine{},
                                               c.on);
    });
  }
  if constexpr (Float<T> || std::same_as<T, i64>) {
    add_recurrences<T, Direction::forward>(add);
    add_recurrences<T, Direction::reverse>(add);
  }
}

}  // namespace rowbench::compiled
