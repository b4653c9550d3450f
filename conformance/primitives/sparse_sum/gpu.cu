#include <baselines/cusparse_sum.cuh>
#include <baselines/thrust_sparse.cuh>
#include <rowbench/detail/core/failure.cuh>
#include <rowbench/sparse_sum.cuh>

#include "conformance/model/errors.hpp"
#include "conformance/primitives/parts.cuh"
#include "conformance/primitives/sparse_sum/variants.hpp"

namespace rowbench::suite::sparse {

static __global__ void assert_sorted(const SparseStatus* status) {
  if (status->unsorted) detail::fail("in a CUDA graph, a sparse sum's columns must rise within each row");
}

/// The outputs are compared up to the count that the offsets give; the status must give the same. A graph
/// cannot wait for that, and asserts only the order of the columns.
inline void verify_status(const SparseStatus* on_device, const std::int32_t* last_offset, Stream stream) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  require(cudaStreamIsCapturing(stream, &capture));
  if (capture != cudaStreamCaptureStatusNone)
    return require(detail::launch(assert_sorted, {1, 1, stream}, on_device));
  SparseStatus status;
  std::int32_t count = 0;
  require(cudaMemcpyAsync(&status, on_device, sizeof status, cudaMemcpyDefault, stream));
  require(cudaMemcpyAsync(&count, last_offset, sizeof count, cudaMemcpyDefault, stream));
  require(cudaStreamSynchronize(stream), "work on the GPU");
  if (status.unsorted) throw UnsortedColumns("the status reports unsorted columns");
  if (status.exceeds_capacity || status.exceeds_offsets) throw WrongResult("the status reports an overflow");
  if (status.count != count) {
    throw WrongResult("the status counts " + std::to_string(status.count) + " entries, and the offsets " +
                      std::to_string(count));
  }
}

template <class T>
Call prepare(const Arguments& arguments, const int* a_columns, const T* a_values, const int* b_columns,
             const T* b_values, int* offsets, int* columns, T* values) {
  const SparseRows a{device_rows(arguments, 0), a_columns, a_values},
      b{device_rows(arguments, 1), b_columns, b_values};
  const SparseBuffers result{columns, values, a.rows.items() + b.rows.items()};
  const bool repeats = relation_of(arguments.modifier) == Relation::repeats;
  auto* status = arguments.scratch<SparseStatus>(1);
  Call call = library_call(arguments, [=](const Execution& execution) {
    return repeats ? sparse_sum<Columns::repeating>(a, b, offsets, result, status, Plus{}, execution)
                   : sparse_sum(a, b, offsets, result, status, Plus{}, execution);
  });
  call.finish = [=](Stream stream) { verify_status(status, offsets + a.rows.count(), stream); };
  return call;
}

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
void provide_on_gpu(Catalog& catalog, Add, Types<T> type) {
  using Offer = Offers<SparseSum, Add, T>;
  const Offer offer{catalog};
  provide<Add>(offer.binding(tuned_implementation()), type, prepare<T>);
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
