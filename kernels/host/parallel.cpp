#include <host/parallel.hpp>
#include <omp.h>

#include <vector>

#include <rowbench/detail/core/basics.hpp>

namespace rowbench::host {

using detail::ceil_div;

void for_each_range(std::int64_t count, Callback<std::int64_t, std::int64_t> work, std::int64_t length) {
  if (count <= length) {  // Even a region for one thread takes a microsecond.
    if (count > 0) work(0, count);
    return;
  }
#pragma omp parallel for schedule(monotonic : dynamic)
  for (std::int64_t begin = 0; begin < count; begin += length) work(begin, std::min(begin + length, count));
}

void for_each_part(const Shape& shape, Callback<const Part&> work, bool shares_rows) {
  constexpr std::int64_t least_cost = 1 << 15, least_shared_cost = 1 << 17, parts_per_thread = 8;
  const Rows& rows = shape.rows;
  const std::int64_t count = rows.count(), inner = shape.inner;
  if (count == 0 || inner == 0) return;
  const auto cost_before = [&](std::int64_t row) { return rows.begin(row) - rows.begin(0) + row; };
  const std::int64_t cost = cost_before(count), threads = omp_in_parallel() != 0 ? 1 : omp_get_max_threads(),
                     wanted = std::min(cost * inner / least_cost, threads * parts_per_thread);
  if (wanted < 2 || threads == 1) return work({0, count, 0, inner, false});

  const std::int64_t width =
                         ceil_div(ceil_div(inner, panel_columns), ceil_div(wanted, count)) * panel_columns,
                     across = ceil_div(inner, width), down = std::min(ceil_div(wanted, across), count),
                     share = ceil_div(cost, down);
  const auto first_row_of = [&](std::int64_t part) {
    return detail::partition_point(std::int64_t{0}, count,
                                   [&](std::int64_t row) { return cost_before(row) < part * share; });
  };
  const auto is_long = [&](std::int64_t row) {
    const std::int64_t own = (rows.begin(row + 1) - rows.begin(row)) * std::min(width, inner);
    return shares_rows && own > std::max(least_shared_cost, cost * inner / threads * 3 / 5);
  };
  // A long row reaches into the next part's share, and so is its own part's last.
  std::vector<Part> parts, long_rows;
  for (std::int64_t part = 0; part < down; ++part) {
    const std::int64_t first = first_row_of(part), last = first_row_of(part + 1),
                       end = first < last && is_long(last - 1) ? last - 1 : last;
    if (end < last) long_rows.push_back({end, last, 0, inner, true});
    for (std::int64_t column = 0; first < end && column < inner; column += width)
      parts.push_back({first, end, column, std::min(column + width, inner), false});
  }
  if (rows.ragged() || parts.size() < 2) {
    for_each_range(
        std::ssize(parts), [&](std::int64_t part, std::int64_t) { work(parts[part]); }, 1);
  } else {
    // Equal parts go to the threads in order, as in PyTorch, so each finds its items in its own cache.
#pragma omp parallel for schedule(static)
    for (const Part& part : parts) work(part);
  }
  for (const Part& row : long_rows) work(row);
}

}  // namespace rowbench::host
