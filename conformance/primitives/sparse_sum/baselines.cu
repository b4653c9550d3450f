#include <algorithm>

#include <baselines/cusparse_sum.cuh>
#include <baselines/thrust_sparse.cuh>

#include "conformance/model/gpu_modifiers.hpp"
#include "conformance/primitives/gpu.cuh"

namespace rowbench::suite {

void add_sparse_sum_baselines(Primitive& primitive) {
  const auto task_of = []<class T>(Tag<T>, const Arguments& a) {
    return baselines::SparseTask<T>{{site_of(a, 0), a.input<int>(0), a.input<T>(1)},
                                    {site_of(a, 1), a.input<int>(2), a.input<T>(3)},
                                    a.output<int>(0),
                                    a.output<int>(1),
                                    a.output<T>(2)};
  };
  provide_route(implement_baseline(primitive, "thrust"), "add", CommonTypes{}, task_of,
                [](auto, auto task) { return baselines::thrust_sparse_sum(task); });
  provide_route(implement_baseline(primitive, "looped"), "add", CommonTypes{}, task_of,
                [](auto, auto task) { return baselines::looped_sparse_sum(task); });

  Implementation& cusparse = implement_baseline(primitive, "cusparse");
  cusparse.promises = {};  // The manual says nothing of how csrgeam2's arrays may be aligned.
  cusparse.takes = [](const Shape& shape) {
    constexpr std::int64_t longest = 1 << 22;  // Each call takes seconds on longer rows.
    // The blocks of a user's ragged rows give only their total.
    const bool knows_lengths = shape.kind == Shape::Kind::regular || gpu_modifier_of(shape) != nullptr;
    const bool has_long_rows =
        knows_lengths && std::any_of(shape.blocks.begin(), shape.blocks.end(),
                                     [](const Shape::Block& block) { return block.columns > longest; });
    return !has_long_rows && shape.modifier != "repeats" && shape.modifier != "largest";
  };
  provide_route(cusparse, "add", Types<float, double>{}, task_of,
                [](auto, auto task) { return baselines::cusparse_sum(task); });
}

}  // namespace rowbench::suite
