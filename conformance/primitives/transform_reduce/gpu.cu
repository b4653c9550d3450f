// Each variant as the peers take it, in `task_of`: terms, and an
// operator with its identity. Their sums use the standard operator, which CUB is tuned for.
#include <baselines/cub_reduce.cuh>
#include <baselines/reduce_terms.cuh>
#include <baselines/thrust_reduce.cuh>
#include <rowbench/transform_reduce.cuh>

#include "conformance/primitives/parts.cuh"
#include "conformance/primitives/peer_layouts.cuh"
#include "conformance/primitives/transform_reduce/variants.hpp"

namespace rowbench::suite::reduction {

using namespace baselines;
using detail::Widened;

template <class Op, class T>
constexpr Widened<T> identity_of() {
  using Limits = cuda::std::numeric_limits<Widened<T>>;
  if constexpr (std::is_same_v<Op, Minimum>) return Limits::has_infinity ? Limits::infinity() : Limits::max();
  if constexpr (std::is_same_v<Op, Maximum>)
    return std::is_integral_v<T> ? Limits::lowest() : static_cast<Widened<T>>(0 - Limits::infinity());
  return 0;
}

/// For the variants that reduce the items as they are.
template <class V>
using OperatorOf = std::conditional_t<std::same_as<V, Min>, Minimum,
                                      std::conditional_t<std::same_as<V, Max>, Maximum, Plus>>;
template <class V>
concept Plain = std::same_as<V, Sum> || std::same_as<V, Min> || std::same_as<V, Max>;

template <Plain V, class T>
auto task_of(V, const T* in, T* out) {
  using Op = std::conditional_t<std::same_as<V, Sum>, cuda::std::plus<>, OperatorOf<V>>;
  return ReduceTask{in, out, identity_of<Op, T>(), Op{}};
}

template <class T>
auto task_of(SumSquares, const T* in, T* out) {
  return ReduceTask{thrust::make_transform_iterator(in, Square{}), out, T{0}, cuda::std::plus<>{}};
}

template <class T>
auto task_of(Dot, const T* x, const T* y, T* out) {
  return ReduceTask{terms_by_index(ProductAt<T>{x, y}), out, T{0}, cuda::std::plus<>{}};
}

template <class T>
auto task_of(Argmax, const T* in, std::int64_t* out) {
  using C = Candidate<T>;
  return ReduceTask{terms_by_index(typename C::At{in}), out, C{identity_of<Maximum, T>(), C::nowhere},
                    typename C::Better{}, typename C::Column{}};
}

template <class T>
auto task_of(LogSumExp, const T* in, T* out) {
  using S = ScaledSums<T>;
  return ReduceTask{thrust::make_transform_iterator(in, typename S::Term{}), out,
                    typename S::Total{S::empty(), 0}, typename S::Rescale{}, typename S::Close{}};
}

template <class T>
auto task_of(Ranges, const T* in, T* out, std::int32_t* flag) {
  return ReduceTask{in, out, T{0}, JoinRanges{flag}};
}

template <class T>
auto task_of(MeanVariance, const T* in, T* means, T* variances) {
  using M = PooledMoments<T>;
  return ReduceTask{thrust::make_transform_iterator(in, typename M::Term{}), means, typename M::Total{},
                    typename M::PoolAny{}, typename M::Close{variances}};
}

/// Returns `prepare(arguments, task)`, in which interleaved rows seem adjacent.
template <bool HasLayouts, class Task>
Call on_strided(const Arguments& a, Task task, auto prepare) {
  if constexpr (HasLayouts) {
    const Places places = a.layout.is_strided() ? places_of(a) : Places{};
    if constexpr (requires { task.close.places; }) task.close.places = places;
    if (a.layout.inner > 1) {
      const Arguments packed = as_packed(a);
      return prepare(packed, task.through([&](auto terms) { return permuted(terms, places); }));
    }
  }
  return prepare(a, task);
}

template <class V, class T>
void provide_on_gpu(Catalog& catalog, V, Types<T>) {
  using Offer = Offers<TransformReduce, V, T>;
  const Offer offer{catalog};
  if constexpr (std::same_as<V, Ranges>) {
    offer.template tuned<compiled::Reach::strided()>(
        [](const auto& rows, const Execution& on, const T* in, T* out, std::int32_t* flag) {
          return rowbench::reduce(in, out, rows, T{0}, JoinRanges{flag}, on);
        });
  }
  offer.peer("thrust", [](auto& a, auto task) { return thrust_reduce_by_key(a, task); });
  offer.peer("cub_by_key", [](auto& a, auto task) { return cub_reduce_by_key(a, task); });
  if constexpr (!std::same_as<V, Ranges>) {  // Only the reductions by key keep the order.
    offer.peer("cub_offsets", strided_layouts(), [](auto& a, auto task) {
      return on_strided<Offer::peers_have_layouts>(
          a, task, [](auto& b, auto all) { return cub_reduce_by_offsets(b, all); });
    });
    offer.looped(strided_layouts(), [](auto& a, auto task) {
      return on_strided<Offer::peers_have_layouts>(a, task,
                                                   [](auto& b, auto all) { return looped_reduce(b, all); });
    });
#if ROWBENCH_HAS_CUB_FIXED
    Implementation fixed = baseline_named("cub_fixed");
    fixed.takes = [](const Shape& shape) { return shape.kind == Shape::Kind::regular; };
    offer.peer(fixed, [](auto& a, auto task) { return cub_reduce_fixed(a, task); });
#endif
  }
}

}  // namespace rowbench::suite::reduction
