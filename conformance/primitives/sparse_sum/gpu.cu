#include <baselines/cusparse_sum.cuh>
#include <baselines/thrust_sparse.cuh>

#include "conformance/model/errors.hpp"
#include "conformance/primitives/parts.cuh"
#include "conformance/primitives/sparse_sum/variants.hpp"

namespace rowbench::suite::sparse {

template <class T>
baselines::SparseTask<T, Arguments> task_of(const Arguments& call, const int* a_columns, const T* a,
                                            const int* b_columns, const T* b, int* offsets, int* columns,
                                            T* values) {
  return {{call.of_operand(0), a_columns, a}, {call.of_operand(1), b_columns, b}, offsets, columns, values};
}

inline bool cusparse_takes(const Shape& shape) {
  constexpr std::int64_t longest = 1 << 22;  // Each call takes seconds on longer rows.
  // The blocks of a user's ragged rows give only their total.
  const bool knows_lengths = shape.kind == Shape::Kind::regular || shape.on_gpu;
  const bool has_long_rows = knows_lengths && std::ranges::any_of(shape.blocks, [](Shape::Block block) {
                               return block.columns > longest;
                             });
  const Relation relation = relation_of(shape.distribution);
  return !has_long_rows && relation != Relation::repeats && relation != Relation::largest;
}

template <class T>
void provide_on_gpu(Catalog& catalog, Add, [[maybe_unused]] Types<T> type) {
  using Offer = Offers<SparseSum, Add, T>;
  [[maybe_unused]] const Offer offer{catalog};
  if constexpr (Offer::has_peers) {
    provide<Add>(offer.binding(baseline_named("thrust")), type, [](const Arguments& a, auto*... buffers) {
      return baselines::thrust_sparse_sum(task_of(a, buffers...));
    });
    provide<Add>(offer.binding(baseline_named("looped")), type, [](const Arguments& a, auto*... buffers) {
      return baselines::looped_sparse_sum(task_of(a, buffers...));
    });
  }
  if constexpr (Offer::has_peers && std::floating_point<T>) {
    Implementation cusparse = baseline_named("cusparse");
    cusparse.promises = {};  // The manual says nothing of how csrgeam2's arrays may be aligned.
    cusparse.takes = cusparse_takes;
    provide<Add>(offer.binding(cusparse), type, [](const Arguments& a, auto*... buffers) {
      if (baselines::load_cusparse() == nullptr)
        throw Skip(std::string("cuSPARSE cannot be loaded: ") + dlerror());
      return baselines::cusparse_sum(task_of(a, buffers...));
    });
  }
}

}  // namespace rowbench::suite::sparse
