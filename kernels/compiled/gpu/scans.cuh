#pragma once

#include <compiled/gpu/offer.cuh>

#include <rowbench/canonical.cuh>
#include <rowbench/scan.cuh>

namespace rowbench::compiled {

template <class Op, bool Reverse = false>
struct InclusiveScan {
  cudaError_t operator()(const auto& c) const {
    if constexpr (Reverse)
      return reverse_inclusive_scan(c.in(0), c.out(0), c.rows, Op{}, c.on);
    else
      return inclusive_scan(c.in(0), c.out(0), c.rows, Op{}, c.on);
  }
};

template <class T>
void add_scans(Add add) {
  using S = Signed<T>;
  constexpr Reach usual = usual_reach<T>;
  const GpuOffer<T, usual, Signed<T>> wrapping{add};
  GpuOffer<T, leading_reach<T>, Signed<T>>{add}("scan/inclusive_sum", InclusiveScan<Plus>{});
  wrapping("scan/exclusive_sum",
           [](const auto& c) { return exclusive_scan(c.in(0), c.out(0), c.rows, S(0), Plus{}, c.on); });
  GpuOffer<T, usual>{add}("scan/inclusive_max", InclusiveScan<Maximum>{});
  GpuOffer<T, usual>{add}("scan/inclusive_min", InclusiveScan<Minimum>{});
  if constexpr (Usual<T>) {
    wrapping("scan/reverse_inclusive_sum", InclusiveScan<Plus, true>{});
    wrapping("scan/reverse_exclusive_sum", [](const auto& c) {
      return reverse_exclusive_scan(c.in(0), c.out(0), c.rows, S(0), Plus{}, c.on);
    });
    wrapping("scan/inclusive_product", InclusiveScan<Times>{});
  }
  // Few calls are of these, and PyTorch's need two flips.
  if constexpr (OneOf<T, f32, f64, i64, u64>) {
    const GpuOffer<T, Reach::axis_if(std::same_as<T, f32>)> rare{add};
    rare("scan/reverse_inclusive_max", InclusiveScan<Maximum, true>{});
    rare("scan/reverse_inclusive_min", InclusiveScan<Minimum, true>{});
    if constexpr (std::is_signed_v<T>) rare("scan/reverse_inclusive_product", InclusiveScan<Times, true>{});
    if constexpr (Float<T>)
      rare("scan/reverse_logcumsumexp",
           [](const auto& c) { return reverse_logcumsumexp(c.in(0), c.out(0), c.rows, c.on); });
  }
  if constexpr (Float<T>) {
    wrapping("scan/logcumsumexp",
             [](const auto& c) { return logcumsumexp(c.in(0), c.out(0), c.rows, c.on); });
    canonical_offer<T, leading_reach<T>>(add)("scan/inclusive_sum", [](const auto& c) {
      return canonical::inclusive_scan(c.in(0), c.out(0), c.rows, Plus{}, c.on);
    });
    const auto in_order = canonical_offer<T, usual>(add);
    in_order("scan/exclusive_sum", [](const auto& c) {
      return canonical::exclusive_scan(c.in(0), c.out(0), c.rows, S(0), Plus{}, c.on);
    });
    in_order("scan/reverse_inclusive_sum", [](const auto& c) {
      return canonical::reverse_inclusive_scan(c.in(0), c.out(0), c.rows, Plus{}, c.on);
    });
    in_order("scan/reverse_exclusive_sum", [](const auto& c) {
      return canonical::reverse_exclusive_scan(c.in(0), c.out(0), c.rows, S(0), Plus{}, c.on);
    });
  }
}

}  // namespace rowbench::compiled
