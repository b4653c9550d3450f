// Normalises rows of vectors whose tiles would be loaded twice anyway, or would spend their time on carries.
// One pass reduces the rows into scratch, and another transforms them, both straight from global memory.
#pragma once

#include <rowbench/detail/core/normalizations.cuh>
#include <rowbench/detail/vectors/wide_reduce.cuh>

namespace rowbench::detail {

template <class In, class Out, class Work>
struct TwoPasses {
  using Reduction = decltype(Work::reduction);
  using Total = typename Reduction::Total;
  using Stored = PlainOf<Total>;
  using Reduce = WideReduceJob<In, Stored*, Reduction>;

  static constexpr int item_bytes = TileImage<In>::item_bytes,
                       narrowest_bytes = TileImage<In>::narrowest_bytes;
  static constexpr int batch = column_batch<In>(wide_tuning.most_items_per_thread);
  /// Of the second pass. More threads hide the search for a ragged row, but would spill a zip's items.
  static constexpr int blocks_per_sm =
      item_bytes == narrowest_bytes && sizeof(Total) <= 8
          ? lesser(10, room_on(compiled_architecture).threads / wide_tuning.threads)
          : Reduce::blocks_per_sm;

  In in;
  Out out;
  Work work;
  VectorRows vectors;

  /// How many rows may have totals in scratch. With none, no smaller input takes two passes either.
  std::int64_t most_rows(const DeviceLimits& device) const {
    const std::int64_t items = vectors.rows.items();
    if (!vectors.valid() || vectors.inner < least_wide ||
        items * vectors.inner < device.l2_bytes / item_bytes)
      return 0;
    return items / ceil_div<int>(two_passes.totals_share * sizeof(Stored), item_bytes);
  }

  bool are_quicker(const DeviceLimits& device) const {
    const auto& [rows, inner] = vectors;
    if (rows.count() == 0 || rows.count() > most_rows(device)) return false;
    // The second pass counts in 32 bits, which gains it a tenth on ragged rows.
    if (rows.items() > INT_MAX / 2 || rows.count() >= INT_MAX / 8) return false;
    const std::int64_t length = rows.items() / rows.count();
    if (length * inner >= device.l2_bytes / two_passes.row_share / item_bytes) return true;
    const bool is_aligned = inner % cache_line_bytes * narrowest_bytes % cache_line_bytes == 0;
    const bool is_narrow = narrowest_bytes < 4;
    if (inner < two_passes.least_inner || (is_aligned && !is_narrow)) return false;
    return rows.ragged() ? batch * narrowest_bytes >= two_passes.least_bytes
                         : is_narrow || length >= two_passes.least_items;
  }

  /// A thread's lines lie 2^this apart. Where rows are long enough, warps then store whole sectors.
  int step_bits() const {
    const std::int64_t length = vectors.rows.items() / vectors.rows.count();
    int bits = 0;
    while ((vectors.inner % sector_bytes << bits) * narrowest_bytes % sector_bytes != 0) ++bits;
    return length >= batch << bits ? bits : 0;
  }

  /// Transforms a batch of a column's lines, from `first` on. Lines count from the first row's start.
  __device__ void transform(const Stored* totals, int first, std::int64_t column, int step_bits) const {
    const Rows& rows = vectors.rows;
    const std::int64_t base = rows.begin(0), origin = (base + first) * vectors.inner + column,
                       stride = vectors.inner << step_bits;
    const auto all_rows = static_cast<int>(rows.count()), columns = static_cast<int>(rows.columns());
    const auto offset_of = [&](int row) -> int {
      return low_word(rows.offsets().data(), rows.offsets().width(), row) - static_cast<unsigned>(base);
    };
    const auto begin_of = [&](int row) { return rows.ragged() ? offset_of(row) : row * columns; };
    const auto lines_before = [&](int row) {
      return clamped(-((first - begin_of(row)) >> step_bits), 0, +batch);
    };
    const int count = lines_before(all_rows);
    Arriving<In> items[batch];
    detail::read_batch<false>(items, in + origin, stride, count);
    std::int64_t place = origin;
#pragma unroll 1
    for (int row = rows.ragged() ? 0 : first / columns, begin = 0, end = 0; begin < count;
         begin = end, ++row) {
      const auto has_ended = [&, line = first + (begin << step_bits)](int each) {
        return offset_of(each + 1) <= line;
      };
      if (rows.ragged() && has_ended(row) && has_ended(++row))
        row = detail::partition_point(row, all_rows, has_ended);
      end = lines_before(row + 1);
      const Total summary = detail::convert<Total>(work.summarize(
          totals[row * vectors.inner + column], std::int64_t{begin_of(row + 1) - begin_of(row)}));
#pragma unroll
      for (int j = 0; j < batch; ++j) {
        if (j < begin || j >= end) continue;
        detail::write_item(out, place, detail::with_summary(work.function, items[j].value, summary));
        place += stride;
      }
    }
  }
};

/// The last lines come first, since L2 may still have them.
template <class Job>
__global__ __launch_bounds__(wide_tuning.threads, Job::blocks_per_sm) void transform_wide_vectors(
    const __grid_constant__ Job job, const typename Job::Stored* totals, int step_bits) {
  const std::int64_t index = std::int64_t{gridDim.x - 1 - blockIdx.x} * blockDim.x + threadIdx.x;
  const auto group = static_cast<int>(index / job.vectors.inner);
  job.transform(totals, (group >> step_bits << step_bits) * (Job::batch - 1) + group,
                index % job.vectors.inner, step_bits);
}

template <class Job>
cudaError_t launch_two_passes(const Job& job, const DeviceLimits& device, const Execution& execution) {
  using Stored = typename Job::Stored;
  const VectorRows& vectors = job.vectors;
  const auto reduce = [&](Stored* totals, const Execution& on) {
    return detail::launch_wide(typename Job::Reduce{job.work.reduction, job.in, totals}, vectors, device, on);
  };
  std::size_t for_carries = 0;
  Execution measure = Execution::measure_scratch(for_carries);
  measure.covers_smaller = execution.covers_smaller;
  if (const cudaError_t status = reduce(nullptr, measure)) return status;
  const std::size_t for_totals =
      lesser(vectors.rows.count(), job.most_rows(device)) * vectors.inner * sizeof(Stored);
  return with_scratch(execution, for_totals + for_carries, [&](void* scratch) {
    auto* const totals = static_cast<Stored*>(scratch);
    const Execution rest{execution.stream, static_cast<std::byte*>(scratch) + for_totals, for_carries};
    if (const cudaError_t status = reduce(totals, rest)) return status;
    const int bits = job.step_bits(), threads = wide_tuning.threads;
    const std::int64_t groups = ceil_div<std::int64_t>(vectors.rows.items(), Job::batch << bits) << bits;
    return detail::launch(
        transform_wide_vectors<Job>,
        {ceil_div<std::int64_t>(groups * vectors.inner, threads), threads, execution.stream}, job, totals,
        bits);
  });
}

}  // namespace rowbench::detail
