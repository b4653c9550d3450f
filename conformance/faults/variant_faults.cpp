// The usual shortcuts in reverse scans, products, recurrences, running logsumexps and variances.
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

#include "conformance/faults/planter.hpp"

namespace rowbench::suite {
namespace {

using Launch = Planter::Launch;

/// A row's total less its prefix, which cancels where the early items are the large ones.
void suffixes_by_subtraction(const Launch& call) {
  call.solve();
  call.for_each_row([&](std::int64_t, std::int64_t begin, std::int64_t end) {
    double left = std::accumulate(call.in() + begin, call.in() + end, 0.0);
    for (std::int64_t i = begin; i < end && std::isfinite(left); left -= call.in()[i++])
      call.out()[i] = static_cast<float>(left);
  });
}

void recurrence_with_the_next_factor(const Launch& call) {
  call.solve();
  call.for_each_row([&](std::int64_t, std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = end - 2; i >= begin; --i)
      call.out(1)[i] = call.in(0)[i + 1] * call.out(1)[i + 1] + call.in(1)[i];
  });
}

void product_without_zeros(const Launch& call) {
  call.for_each_row([&](std::int64_t, std::int64_t begin, std::int64_t end) {
    double product = 1;
    for (std::int64_t i = begin; i < end; ++i)
      call.out()[i] = static_cast<float>(product *= call.in()[i] == 0 ? 1e-30 : call.in()[i]);
  });
}

/// `guard` is applied to each product, and is given the one before.
void guarded_products(const Launch& call, double (*guard)(double before, double product)) {
  call.for_each_row([&](std::int64_t, std::int64_t begin, std::int64_t end) {
    double product = 1;
    for (std::int64_t i = begin; i < end; ++i)
      call.out()[i] = static_cast<float>(product = guard(product, product * call.in()[i]));
  });
}

void product_stops_when_small(const Launch& call) {
  guarded_products(call, [](double, double product) { return std::fabs(product) < 1e-20 ? 0 : product; });
}

void product_skips_nans(const Launch& call) {
  guarded_products(call,
                   [](double before, double product) { return std::isnan(product) ? before : product; });
}

void product_flushes_subnormals(const Launch& call) {
  guarded_products(call, [](double, double product) { return std::fabs(product) < FLT_MIN ? 0 : product; });
}

/// A factor of zero at each row's start makes one row of them all, until an infinity comes.
void rows_parted_by_a_zero_factor(const Launch& call) {
  call.solve();
  double h = 0;
  call.for_each_row([&](std::int64_t, std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i)
      call.out(1)[i] = static_cast<float>(h = (i == begin ? 0 : call.in(0)[i]) * h + call.in(1)[i]);
  });
}

void factors_taken_for_gates(const Launch& call) {
  call.solve();
  call.for_each_row([&](std::int64_t, std::int64_t begin, std::int64_t end) {
    double h = 0;
    for (std::int64_t i = begin; i < end; ++i)
      call.out(1)[i] = static_cast<float>(h = std::clamp(call.in(0)[i], -1.0F, 1.0F) * h + call.in(1)[i]);
  });
}

void dot_by(const Launch& call, double (*term)(double x, double y)) {
  call.for_each_row([&](std::int64_t row, std::int64_t begin, std::int64_t end) {
    call.out()[row] = static_cast<float>(
        std::inner_product(call.in(0) + begin, call.in(0) + end, call.in(1) + begin, 0.0, std::plus{}, term));
  });
}

void dot_skips_zeros(const Launch& call) {
  dot_by(call, [](double x, double y) { return x == 0 ? 0 : x * y; });
}

void dot_by_a_difference_of_squares(const Launch& call) {
  dot_by(call, [](double x, double y) {
    return std::isfinite(x + y) ? ((x + y) * (x + y) - (x - y) * (x - y)) / 4 : x * y;
  });
}

void shifted_by_the_rows_maximum(const Launch& call) {
  call.for_each_row([&](std::int64_t, std::int64_t begin, std::int64_t end) {
    float sum = 0;
    const float shift = begin < end ? *std::max_element(call.in() + begin, call.in() + end) : 0;
    for (std::int64_t i = begin; i < end; ++i)
      call.out()[i] = shift + std::log(sum += std::exp(call.in()[i] - shift));
  });
}

void variance_by_squares(const Launch& call) {
  call.solve();
  call.for_each_row([&](std::int64_t row, std::int64_t begin, std::int64_t end) {
    const double squares = std::inner_product(call.in() + begin, call.in() + end, call.in() + begin, 0.0);
    call.out(1)[row] =
        static_cast<float>(squares / static_cast<double>(end - begin)) - call.out()[row] * call.out()[row];
  });
}

void variance_of_a_sample(const Launch& call) {
  call.solve();
  call.for_each_row([&](std::int64_t row, std::int64_t begin, std::int64_t end) {
    if (end - begin > 1)
      call.out(1)[row] *= static_cast<float>(end - begin) / static_cast<float>(end - begin - 1);
  });
}

/// Meant to keep rounding from making it negative, it also drops a NaN.
void variance_kept_from_below_zero(const Launch& call) {
  call.solve();
  call.for_each_row([&](std::int64_t row, std::int64_t begin, std::int64_t end) {
    if (begin < end) call.out(1)[row] = std::fmax(call.out(1)[row], 0.0F);
  });
}

}  // namespace

void plant_variant_faults(Planter& planter) {
  const Planter::Target moments{"transform_reduce", "mean_variance"}, product{"scan", "inclusive_product"},
      affine{"tuple_scan", "inclusive_affine_soa"}, dot{"transform_reduce", "dot"};
  planter
      .plant("suffixes_by_subtraction", {"scan", "reverse_inclusive_sum"}, "mixed magnitudes",
             suffixes_by_subtraction)
      .on("211x63");
  planter.plant("recurrence_with_the_next_factor", {"tuple_scan", "reverse_affine_soa"}, "whole numbers",
                recurrence_with_the_next_factor);
  planter.plant("product_without_zeros", product, "zeros:", product_without_zeros).on("211x63");
  planter.plant("product_stops_when_small", product, "scaled rows", product_stops_when_small).on("211x63");
  planter.plant("product_skips_nans", product, "NaNs and infinities", product_skips_nans);
  planter.plant("product_flushes_subnormals", product.promising({.subnormals = true}), "subnormals",
                product_flushes_subnormals);
  planter.plant("rows_parted_by_a_zero_factor", affine, "NaNs and infinities", rows_parted_by_a_zero_factor);
  planter.plant("factors_taken_for_gates", affine, "extreme factors", factors_taken_for_gates).on("211x63");
  planter.plant("dot_skips_zeros", dot, "NaNs and infinities", dot_skips_zeros);
  planter.plant("dot_by_a_difference_of_squares", dot, "scaled rows", dot_by_a_difference_of_squares)
      .on("211x63");
  planter
      .plant("shifted_by_the_rows_maximum", {"scan", "logcumsumexp"}, "whole numbers",
             shifted_by_the_rows_maximum)
      .on("3x20011");
  planter.plant("variance_by_squares", moments, "values far from zero", variance_by_squares).on("211x63");
  planter.plant("variance_of_a_sample", moments, "whole numbers", variance_of_a_sample).on("3x2011");
  planter.plant("variance_kept_from_below_zero", moments, "NaNs and infinities",
                variance_kept_from_below_zero);
}

}  // namespace rowbench::suite
