// The build compiles this once for each instruction set.
#include <compiled/cpu/offer.hpp>
#include <host/normalize.hpp>
#include <host/scans.hpp>
#include <host/transform.hpp>

namespace rowbench::compiled {

template <>
inline constexpr std::string_view name_of<host::Half> = "f16";
template <>
inline constexpr std::string_view name_of<host::BFloat16> = "bf16";

namespace ROWBENCH_ISA {
namespace {

using namespace host;

template <bool IsCanonical, class In, SumOptions Options>
struct RunningSums {
  void operator()(const auto& c) const {
    running_sums<IsCanonical>(c.shape, c.template in<In>(0), c.out(0), Options);
  }
};

template <bool IsCanonical, SumOptions Options>
struct PairSums {
  void operator()(const auto& c) const {
    for (const int field : {0, 1})
      running_sums<IsCanonical>(c.shape, c.in(field), Options.spacing == 1 ? c.out(field) : c.out(0) + field,
                                Options);
  }
};

/// Of items of type In.
template <bool IsCanonical, class In, class Offer>
void add_sums(const Offer& offer) {
  offer("scan/inclusive_sum", RunningSums<IsCanonical, In, SumOptions{}>{});
  offer("scan/exclusive_sum", RunningSums<IsCanonical, In, SumOptions{.exclusive = true}>{});
  offer("scan/reverse_inclusive_sum", RunningSums<IsCanonical, In, SumOptions{.reverse = true}>{});
  offer("scan/reverse_exclusive_sum", RunningSums<IsCanonical, In, SumOptions{true, true}>{});
  offer("transform_reduce/sum",
        [](const auto& c) { sums<IsCanonical>(c.shape, c.template in<In>(0), c.out(0)); });
}

template <bool IsCanonical, class Offer>
void add_sums_of_pairs(const Offer& offer) {
  offer("tuple_scan/inclusive_sum_soa", PairSums<IsCanonical, SumOptions{}>{});
  offer("tuple_scan/inclusive_sum_aos", PairSums<IsCanonical, SumOptions{.spacing = 2}>{});
  offer("tuple_scan/exclusive_sum_soa", PairSums<IsCanonical, SumOptions{.exclusive = true}>{});
  offer("tuple_scan/exclusive_sum_aos", PairSums<IsCanonical, SumOptions{.exclusive = true, .spacing = 2}>{});
  offer("transform_reduce/sum_squares",
        [](const auto& c) { dot<IsCanonical>(c.shape, c.in(0), c.in(0), c.out(0)); });
  offer("transform_reduce/dot", [](const auto& c) { dot<IsCanonical>(c.shape, c.in(0), c.in(1), c.out(0)); });
}

template <class T, Extreme Which>
void add_extremes(const CpuOffer<T>& offer) {
  constexpr bool least = Which == Extreme::least;
  offer(least ? "scan/inclusive_min" : "scan/inclusive_max",
        [](const auto& c) { running_extremes(c.shape, c.in(0), c.out(0), Which, false); });
  offer(least ? "scan/reverse_inclusive_min" : "scan/reverse_inclusive_max",
        [](const auto& c) { running_extremes(c.shape, c.in(0), c.out(0), Which, true); });
  offer(least ? "transform_reduce/min" : "transform_reduce/max",
        [](const auto& c) { extremes<T>(c.shape, c.in(0), c.out(0), nullptr, Which); });
  offer(least ? "transform_reduce/argmin" : "transform_reduce/argmax", [](const auto& c) {
    extremes<T>(c.shape, c.in(0), nullptr, c.template out<std::int64_t>(0), Which);
  });
}

template <class T, bool Reverse>
void add_products(const CpuOffer<T, Signed<T>>& offer) {
  using S = Signed<T>;
  constexpr auto steps = [](const Buffers<S>& c) {
    recurrence<S>(c.shape, c.in(0), c.in(1), c.in(2), c.out(0), Reverse);
  };
  offer(Reverse ? "tuple_scan/reverse_recurrence" : "tuple_scan/recurrence", steps);
  offer(Reverse ? "tuple_scan/reverse_seeded_recurrence" : "tuple_scan/seeded_recurrence", steps);
  offer(Reverse ? "tuple_scan/reverse_affine_soa" : "tuple_scan/inclusive_affine_soa",
        [](const auto& c) { affine_scan<S>(c.shape, c.in(0), c.in(1), c.out(0), c.out(1), Reverse); });
  offer(Reverse ? "scan/reverse_inclusive_product" : "scan/inclusive_product",
        [](const auto& c) { running_products(c.shape, c.in(0), c.out(0), Reverse); });
  if constexpr (!std::integral<T>) {
    constexpr auto back = [](const Buffers<T>& c) {
      recurrence_backward(c.shape, c.in(0), c.in(1), c.in(2), c.in(3), {c.out(0), c.out(1), c.out(2)},
                          Reverse);
    };
    offer(Reverse ? "tuple_scan/reverse_recurrence_backward" : "tuple_scan/recurrence_backward", back);
    offer(Reverse ? "tuple_scan/reverse_seeded_recurrence_backward" : "tuple_scan/seeded_recurrence_backward",
          back);
    offer(Reverse ? "scan/reverse_logcumsumexp" : "scan/logcumsumexp",
          [](const auto& c) { logcumsumexp(c.shape, c.in(0), c.out(0), Reverse); });
  }
}

template <class T>
void add_normalizing(const CpuOffer<T>& offer) {
  offer("normalize/softmax", [](const auto& c) { softmax(c.shape, c.in(0), c.out(0), false); });
  offer("normalize/log_softmax", [](const auto& c) { softmax(c.shape, c.in(0), c.out(0), true); });
  offer("normalize/rms", [](const auto& c) { rms_norm(c.shape, c.in(0), c.out(0), c.epsilon); });
  offer("normalize/softmax_backward",
        [](const auto& c) { softmax_backward(c.shape, c.in(0), c.in(1), c.out(0), false); });
  offer("normalize/log_softmax_backward",
        [](const auto& c) { softmax_backward(c.shape, c.in(0), c.in(1), c.out(0), true); });
  offer("normalize/rms_backward",
        [](const auto& c) { rms_norm_backward(c.shape, c.in(0), c.in(1), c.out(0), c.epsilon); });
}

template <class T>
void add_type(Add add) {
  const CpuOffer<T> offer{add};
  add_extremes<T, Extreme::least>(offer);
  add_extremes<T, Extreme::greatest>(offer);
  if constexpr (std::integral<T> && sizeof(T) < 8) {
    add_sums<false, T>(CpuOffer<std::int64_t>{add, false, name_of<T>});
    add_sums<false, T>(CpuOffer<std::uint64_t, std::int64_t>{add, false, name_of<T>});
  }
  if constexpr (sizeof(T) > 1) {
    const CpuOffer<T, Signed<T>> wrapping{add};
    add_sums<false, Signed<T>>(wrapping);
    add_sums_of_pairs<false>(wrapping);
    add_products<T, false>(wrapping);
    add_products<T, true>(wrapping);
    constexpr auto transform = [](const Buffers<Signed<T>>& c) {
      multiply_add_items(c.shape.rows.items(), c.in(0), c.in(1), c.in(2), c.out(0), c.out(1));
    };
    wrapping("transform/multiply_add", transform);
    wrapping("transform/multiply_add_and_sum", transform);
  }
  if constexpr (!std::integral<T>) {
    offer("transform_reduce/mean", [](const auto& c) { sums<false>(c.shape, c.in(0), c.out(0), true); });
    offer("transform_reduce/mean_variance",
          [](const auto& c) { mean_variance(c.shape, c.in(0), c.out(0), c.out(1)); });
    offer("transform_reduce/logsumexp", [](const auto& c) { logsumexp(c.shape, c.in(0), c.out(0)); });
    add_normalizing(offer);
    add_sums<true, T>(CpuOffer<T>{add, true});
    add_sums_of_pairs<true>(CpuOffer<T>{add, true});
    add_normalizing(CpuOffer<T>{.add = add,
                                .is_canonical = true,
                                .reach = {}});  // The order of an adjacent row follows from its length.
  }
}

template <class... Ts>
void add_types(Add add) {
  (add_type<Ts>(add), ...);
}

}  // namespace

void add_vector_kernels(Add add) {
  add_types<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t, std::uint32_t, std::int64_t,
            std::uint64_t, float, double, Half, BFloat16>(add);
}

}  // namespace ROWBENCH_ISA
}  // namespace rowbench::compiled
