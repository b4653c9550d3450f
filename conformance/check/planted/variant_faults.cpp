// The usual shortcuts in reverse scans, products, running logsumexps and variances.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "conformance/check/planted/planter.hpp"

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

}  // namespace

void plant_variant_faults(Planter& planter) {
  const Planter::Target moments{"transform_reduce", "mean_variance"};
  planter
      .plant("suffixes_by_subtraction", {"scan", "reverse_inclusive_sum"}, "mixed magnitudes",
             suffixes_by_subtraction)
      .on("211x63");
  planter.plant("recurrence_with_the_next_factor", {"tuple_scan", "reverse_affine_soa"}, "whole numbers",
                recurrence_with_the_next_factor);
  planter.plant("product_without_zeros", {"scan", "inclusive_product"}, "zeros:", product_without_zeros)
      .on("211x63");
  planter
      .plant("shifted_by_the_rows_maximum", {"scan", "logcumsumexp"}, "whole numbers",
             shifted_by_the_rows_maximum)
      .on("3x20011");
  planter.plant("variance_by_squares", moments, "values far from zero", variance_by_squares).on("211x63");
  planter.plant("variance_of_a_sample", moments, "whole numbers", variance_of_a_sample).on("3x2011");
}

}  // namespace rowbench::suite
