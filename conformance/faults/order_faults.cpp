// Kernels whose results are within the bounds, and break a promise about the order of their operations.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "conformance/faults/planter.hpp"
#include "reference/canonical.hpp"

namespace rowbench::suite {
namespace {

using Launch = Planter::Launch;

/// Sums each row in parts, which end at the items that `cut_after(item, row's length)` gives.
template <class Cut>
void sum_in_parts(const Launch& call, Cut cut_after) {
  call.for_each_row([&](std::int64_t row, std::int64_t begin, std::int64_t end) {
    call.out()[row] = 0;
    for (std::int64_t first = begin, last = begin; first < end; first = last) {
      last = std::min(cut_after(first, end - begin), end);
      call.out()[row] += std::accumulate(call.in() + first, call.in() + last, 0.0F);
    }
  });
}

/// A tile's total is not its last result.
void carry_summed_backwards(const Launch& call) {
  call.for_each_row([&](std::int64_t, std::int64_t begin, std::int64_t end) {
    float carry = 0;
    for (std::int64_t first = begin; first < end; first += 32) {
      const std::span tile(call.in() + first, std::min<std::int64_t>(32, end - first));
      std::partial_sum(tile.begin(), tile.end(), call.out() + first);
      for (float& sum : std::span(call.out() + first, tile.size())) sum += carry;
      carry += std::accumulate(tile.rbegin(), tile.rend(), 0.0F);
    }
  });
}

/// As a warp's shuffles do.
void scan_by_doubling(const Launch& call) {
  std::copy_n(call.in(), call.items(), call.out());
  call.for_each_row([&](std::int64_t, std::int64_t begin, std::int64_t end) {
    for (std::int64_t distance = 1; distance < end - begin; distance *= 2) {
      for (std::int64_t i = end - 1; i >= begin + distance; --i) call.out()[i] += call.out()[i - distance];
    }
  });
}

/// Right for rows of up to 1,024 items.
void two_levels_only(const Launch& call) {
  std::copy_n(call.in(), call.items(), call.out());
  call.for_each_row([&](std::int64_t, std::int64_t begin, std::int64_t end) {
    for (std::int64_t first = begin; first < end; first += 32) {
      const std::span group(call.out() + first, std::min<std::int64_t>(32, end - first));
      std::partial_sum(group.begin(), group.end(), group.begin());
      for (float& sum : group) sum = first == begin ? sum : call.out()[first - 1] + sum;
    }
  });
}

void products_left_unrounded(const Launch& call) {
  call.for_each_row([&](std::int64_t row, std::int64_t begin, std::int64_t end) {
    std::vector<double> sums(end - begin);
    for (std::int64_t i = begin; i < end; ++i) sums[i - begin] = double{call.in(0)[i]} * call.in(1)[i];
    reference::canonical_scan(std::span(sums), [](double a, double b) { return static_cast<float>(a + b); });
    call.out()[row] = sums.empty() ? 0 : static_cast<float>(sums.back());
  });
}

}  // namespace

void plant_order_faults(Planter& planter) {
  const Planter::Target scan{"scan", "inclusive_sum"}, dot{"transform_reduce", "dot"},
      invariant_sum{.primitive = "transform_reduce", .variant = "sum", .promises = {.batch_invariant = true}};
  planter
      .plant("few_rows_are_split", invariant_sum, "alone",
             [](const Launch& call) {
               sum_in_parts(call, [&](std::int64_t item, std::int64_t length) {
                 return item + (call.rows().count() < 8 ? length / 8 + 1 : length);
               });
             })
      .on("211x1063");
  planter
      .plant("tiles_follow_the_array", invariant_sum, "with the rows reversed",
             [](const Launch& call) {
               sum_in_parts(call, [](std::int64_t item, std::int64_t) { return item / 128 * 128 + 128; });
             })
      .on("211x63");
  planter.plant("carry_summed_backwards", scan.promising({.monotone = true}), "monotone sums",
                carry_summed_backwards);
  planter.plant("scan_by_doubling", scan.promising({.monotone = true}), "monotone sums", scan_by_doubling);
  planter.plant("two_levels_only", scan.promising({.canonical = true}), "canonical order", two_levels_only);
  planter
      .plant("products_left_unrounded", dot.promising({.canonical = true}), "canonical order",
             products_left_unrounded)
      .on("211x63");
}

}  // namespace rowbench::suite
