// The canonical order along a middle axis, where neighbouring threads take neighbouring rows.
//
// If rows are many, a thread walks all of one. Otherwise `total_groups` first makes each level's totals from
// the level below, and then a thread walks one group, with its upper terms read from those.
#pragma once

#include <rowbench/detail/canonical/upper_terms.cuh>
#include <rowbench/detail/core/iterators.cuh>
#include <rowbench/detail/memory/scratch.cuh>
#include <rowbench/detail/schedule/device_limits.cuh>
#include <rowbench/detail/schedule/launch.cuh>
#include <rowbench/layouts.hpp>

namespace rowbench::detail {

/// One of `count` groups in each row of an axis: that of this thread.
struct ColumnGroup {
  std::int64_t outer, index, column;

  __device__ ColumnGroup(const Axis& axis, std::int64_t count) {
    const std::int64_t thread = std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x,
                       line = thread / axis.inner;
    outer = line / count, index = line - outer * count, column = thread - line * axis.inner;
  }

  /// Of a line of its row, in an array whose rows have `length`.
  __device__ std::int64_t place(const Axis& axis, std::int64_t length, std::int64_t line) const {
    return (outer * length + line) * axis.inner + column;
  }
};

/// The scratch. Each level has an entry for each group that another follows, and is laid out as the input is.
/// Once the next level is made, an entry holds the left-to-right total of its siblings up to itself.
template <class Total>
struct GroupTotals {
  Axis axis;
  Words<Total>* entries;

  __host__ __device__ std::int64_t length(int level) const {
    return (axis.length - 1) >> (level + 1) * radix_bits;
  }
  __host__ __device__ std::int64_t start(int level) const {
    std::int64_t lines = 0;
    while (level-- > 0) lines += length(level);
    return lines * axis.outer * axis.inner;
  }
  __device__ Words<Total>& at(int level, const ColumnGroup& group, std::int64_t line) const {
    return entries[start(level) + group.place(axis, length(level), line)];
  }
};

/// A job has `in`, `op`, `term(item)`, and `write(place, result, previous)` or `write_row(row, result)`.
template <class Job>
class ColumnWalk {
  using Total = typename Job::Total;
  static constexpr int batch = sizeof(Total) <= 4 ? radix : sizeof(Total) <= 8 ? radix / 2 : radix / 8;

 public:
  __device__ ColumnWalk(const Job& job, const Axis& axis, const ColumnGroup& row)
      : job_(job), axis_(axis), row_(row) {}

  __device__ std::int64_t place(std::int64_t line) const {
    return row_.place(axis_, axis_.length, Job::backward ? axis_.length - 1 - line : line);
  }

  /// Calls `visit(first_line, count, totals)` with P0 of each batch of a group's items. Returns the last.
  template <class Visit>
  __device__ Total scan_group(std::int64_t group, Visit visit) const {
    const std::int64_t end = lesser((group + 1) * radix, axis_.length),
                       step = Job::backward ? -axis_.inner : axis_.inner;
    Partial<Total> total;
#pragma unroll 1
    for (std::int64_t line = group * radix; line < end; line += batch) {
      const auto count = static_cast<int>(lesser<std::int64_t>(batch, end - line));
      const auto items = job_.in + place(line);
      Words<Total> totals[batch];
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        if (k < count) totals[k] = Words<Total>::of(job_.term(detail::read_item(items + k * step)));
      }
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        if (k < count) totals[k] = Words<Total>::of((total = total.then(totals[k].value(), job_.op)).value);
      }
      visit(line, count, totals);
    }
    return total.value;
  }

  /// Writes the results of a group, and returns its total.
  __device__ Total finish_group(const UpperTerms<Total>& terms) const {
    const auto put_terms_before = [&](Partial<Total> total) {
      terms.for_each(terms.section, [&](const Total& term) { total = total.after(term, job_.op); });
      return total;
    };
    if constexpr (Job::reduces) {
      const Total total = scan_group(terms.section, [](auto&&...) {});
      if ((terms.section + std::int64_t{1}) * radix >= axis_.length)
        job_.write_row(row_.place(axis_, 1, 0), put_terms_before({total, true}).value);
      return total;
    } else {
      Partial<Total> previous = put_terms_before({});
      return scan_group(terms.section, [&](std::int64_t line, int count, Words<Total>* results) {
        terms.for_each(terms.section, [&](const Total& term) {
#pragma unroll
          for (int k = 0; k < batch; ++k) {
            if (k < count) results[k] = Words<Total>::of(job_.op(term, results[k].value()));
          }
        });
        const std::int64_t first = place(line), step = Job::backward ? -axis_.inner : axis_.inner;
#pragma unroll
        for (int k = 0; k < batch; ++k) {
          if (k >= count) continue;
          job_.write(first + k * step, results[k].value(), previous);
          previous = {results[k].value(), true};
        }
      });
    }
  }

 private:
  const Job& job_;
  const Axis& axis_;
  const ColumnGroup& row_;
};

/// Makes a level's entries, and for that turns those of the level below into running totals.
template <class Job>
__global__ __launch_bounds__(canonical_column_threads) void total_groups(
    const __grid_constant__ Job job, const __grid_constant__ GroupTotals<typename Job::Total> totals,
    int level, std::int64_t count) {
  using Total = typename Job::Total;
  const ColumnGroup group(totals.axis, count);
  if (group.outer >= totals.axis.outer) return;
  Partial<Total> total;
  if (level == 0) {
    total.value = ColumnWalk(job, totals.axis, group).scan_group(group.index, [](auto&&...) {});
  } else {
    Words<Total>* const first = &totals.at(level - 1, group, group.index * radix);
    const std::int64_t step = totals.axis.inner;
    detail::for_each_in_order(
        0, static_cast<int>(lesser<std::int64_t>(radix, totals.length(level - 1) - group.index * radix)),
        [&](int k) { return first[k * step].value(); },
        [&](int k, const Total& value) {
          first[k * step] = Words<Total>::of((total = total.then(value, job.op)).value);
        });
  }
  if (group.index < totals.length(level))
    totals.at(level, group, group.index) = Words<Total>::of(total.value);
}

/// Each row has `threads`, which take `groups` each, and leave out its first `skipped`.
template <class Job>
__global__ __launch_bounds__(canonical_column_threads) void finish_groups(
    const __grid_constant__ Job job, const __grid_constant__ GroupTotals<typename Job::Total> totals,
    std::int64_t threads, unsigned groups, unsigned skipped) {
  using Total = typename Job::Total;
  const ColumnGroup own(totals.axis, threads);
  if (own.outer >= totals.axis.outer) return;
  UpperTerms<Total> terms;
  terms.section = skipped + static_cast<unsigned>(own.index);
#pragma unroll 1
  for (unsigned level = 0, digits = terms.section; digits != 0; ++level, digits /= radix) {
    if (digits % radix != 0) terms.term[level] = totals.at(level, own, digits - 1);
  }
#pragma unroll 1
  while (true) {
    const Words<Total> total = Words<Total>::of(ColumnWalk(job, totals.axis, own).finish_group(terms));
    if (--groups == 0) return;
    terms.pass(&total, 1, job.op);
  }
}

/// The axis is valid, and has items unless the caller is only measuring.
template <class Job>
cudaError_t launch_canonical_columns(const Job& job, const Axis& axis, const DeviceLimits& device,
                                     const Execution& execution) {
  using Entry = Words<typename Job::Total>;
  if (execution.covers_smaller)
    return note_scratch(execution, axis.packed().items() / (radix - 1) * sizeof(Entry));
  const std::int64_t rows = axis.outer * axis.inner, groups = ceil_div<std::int64_t>(axis.length, radix);
  if (groups > UINT_MAX) return cudaErrorInvalidValue;
  const auto grid = [&](std::int64_t threads_per_row) {
    return Grid{ceil_div<std::int64_t>(rows * threads_per_row, canonical_column_threads),
                canonical_column_threads, execution.stream};
  };
  const bool walks_rows = rows >= device.sms * least_canonical_rows_per_sm;
  GroupTotals<typename Job::Total> totals{axis};
  const std::size_t bytes = walks_rows ? 0 : totals.start(carry_index::max_levels) * sizeof(Entry);
  return with_scratch(execution, bytes, [&](void* scratch) {
    if (bytes == 0) return detail::launch(finish_groups<Job>, grid(1), job, totals, 1, groups, 0);
    totals.entries = static_cast<Entry*>(scratch);
    for (int level = 0; level == 0 || totals.length(level - 1) > 1; ++level) {
      const std::int64_t count =
          level == 0 ? totals.length(0) : ceil_div<std::int64_t>(totals.length(level - 1), radix);
      if (const cudaError_t status =
              detail::launch(total_groups<Job>, grid(count), job, totals, level, count))
        return status;
    }
    const std::int64_t threads = Job::reduces ? 1 : groups;
    return detail::launch(finish_groups<Job>, grid(threads), job, totals, threads, 1, groups - threads);
  });
}

}  // namespace rowbench::detail
