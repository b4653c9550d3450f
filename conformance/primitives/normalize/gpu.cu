#include <baselines/cub_normalize.cuh>
#include <rowbench/normalize.cuh>

#include "conformance/primitives/normalize/variants.hpp"
#include "conformance/primitives/parts.cuh"
#include "conformance/primitives/peer_layouts.cuh"

namespace rowbench::suite::normalizing {

using baselines::NormalizeTask;

/// The peers keep one sum, as users write it, where the library keeps three.
struct PlainRms {
  using Op = Plus;
  static constexpr float init() { return 0; }

  __device__ float operator()(float item) const { return item * item; }
  __device__ float operator()(float squares, std::int64_t length) const {
    return rsqrtf(squares / static_cast<float>(length) + reference::rms_epsilon);
  }
  __device__ float operator()(float item, float scale) const { return item * scale; }
};

template <bool Logarithms>
auto task_of(Shares<Logarithms>, const float* in, float* out) {
  return NormalizeTask<detail::Softmax<float, Logarithms>>{{}, out, in};
}
inline auto task_of(Rms, const float* in, float* out) { return NormalizeTask<PlainRms>{{}, out, in}; }
inline auto task_of(SoftmaxBackward, const float* y, const float* of_y, float* out) {
  return NormalizeTask<detail::SoftmaxGradient<float>>{{}, out, y, of_y};
}

/// Returns `prepare(arguments, wrap)`, where `wrap(iterator)` makes the rows adjacent.
template <bool HasLayouts>
Call on_adjacent(const Arguments& a, auto prepare) {
  if constexpr (HasLayouts) {
    if (a.layout.is_strided())
      return prepare(as_packed(a),
                     [places = places_of(a)](auto items) { return baselines::permuted(items, places); });
  }
  return prepare(a, [](auto items) { return items; });
}

template <class V, class T>
void provide_on_gpu(Catalog& catalog, V, Types<T>) {
  using namespace baselines;
  using Offer = Offers<Normalize, V, T>;
  const Offer offer{catalog};
  const Layouts layouts = Offer::leads ? strided_layouts() : Layouts{};
  offer.peer("cub_offsets", layouts, [](auto& a, auto task) {
    return on_adjacent<Offer::leads>(a, [&](const auto& b, auto wrap) {
      return cub_normalize(b, task, wrap, [](const auto&... all) { return cub_reduce_by_offsets(all...); });
    });
  });
  offer.peer("cub_by_key", [](auto& a, auto task) {
    return on_adjacent<false>(a, [&](const auto& b, auto wrap) {
      return cub_normalize(b, task, wrap, [](const auto&... all) { return cub_reduce_by_key(all...); });
    });
  });
  offer.peer("looped", layouts, [](auto& a, auto task) {
    return on_adjacent<Offer::leads>(
        a, [&](const auto& b, auto wrap) { return looped_normalize(b, task, wrap); });
  });
}

}  // namespace rowbench::suite::normalizing
