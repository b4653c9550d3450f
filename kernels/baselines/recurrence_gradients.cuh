// A recurrence's gradients as one exclusive scan from each row's end, through iterators.
#pragma once

#include <baselines/reduce_terms.cuh>
#include <baselines/scan_task.cuh>
#include <baselines/tabulate.cuh>

namespace rowbench::baselines {

struct GradientArrays {
  const float *a, *h, *of_h;
  float *of_a, *of_b;
};

/// The scan's items are numbered from the batch's end.
struct GradientSteps : GradientArrays {
  Places places;
  bool is_strided;
  int items;
  EitherKey key;

  __host__ __device__ int place_of(int item) const { return is_strided ? places(item) : items - 1 - item; }

  __host__ __device__ cuda::std::tuple<float, float> operator()(int item) const {
    const int place = place_of(item);
    return {a[place], a[place] * of_h[place]};
  }
  __host__ __device__ void operator()(int item, const cuda::std::tuple<float, float>& later) const {
    const int place = place_of(item);
    const float total = of_b[place] = of_h[place] + cuda::std::get<1>(later);
    of_a[place] = item + 1 == items || key(item) != key(item + 1)
                      ? 0
                      : total * h[place - static_cast<int>(places.inner)];
  }
};

/// `call` has its rows adjacent and in reverse.
auto gradient_task(const CallArguments auto& call, GradientArrays arrays, Places places, bool is_strided) {
  const GradientSteps steps{arrays, places, is_strided, item_count(call), keys_of_one_type(call).functor()};
  return ScanTask{terms_by_index(steps), make_tabulate_output_iterator(steps), Affine{},
                  cuda::std::tuple(1.0F, 0.0F)};
}

}  // namespace rowbench::baselines
