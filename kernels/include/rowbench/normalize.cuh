// A reduction of every row, and then a transform of each item with its row's total, in one read.
//
// `rows` is as for a reduction, and `out` has the shape of `in`. It may be `in`, or a part of a zip, but must
// not overlap the input in any other way. An empty row writes nothing. Results are bit-identical from run to
// run. What lies too far from its row's end to stay on the chip is read twice, as are vectors where that is
// quicker.
#pragma once

#include <rowbench/detail/core/normalizations.cuh>
#include <rowbench/detail/dispatch/normalize.cuh>

namespace rowbench {
namespace detail {

/// For one of normalizations.cuh.
template <bool IsCanonical = false, class In, class Out, class Layout, class Kind>
cudaError_t normalize_by(In in, Out out, const Layout& rows, Kind kind, const Execution& execution) {
  return detail::normalize<IsCanonical>(
      in, out, rows, detail::normalization(Kind::init(), typename Kind::Op{}, kind, kind, kind), execution);
}

template <class Kept, class Gradients>
using GradientOf = std::common_type_t<WideItemOf<Kept>, WideItemOf<Gradients>>;

/// For a gradient, from what the forward pass kept.
template <class Kept, class Gradients, class Out, class Layout, class Kind>
cudaError_t normalize_back(Kept kept, Gradients of_y, Out out, const Layout& rows, Kind kind,
                           const Execution& execution) {
  return detail::normalize_by(thrust::make_zip_iterator(detail::first_of(kept), detail::first_of(of_y)),
                              detail::first_of(out), detail::resolve<false>(rows, kept, of_y, out), kind,
                              execution);
}

}  // namespace detail

/// Each item of `out` becomes `function(item, summarize(total, length))`. The total is what
/// `transform_reduce` gives for its row with `init`, `op` and `term`, and `summarize` returns the same type.
/// 16-bit floats are widened first. With a zip iterator, `term` and `function` take its tuple or its fields.
template <DeviceArray In, DeviceArray Out, class Init, class Op, class Term, class Summarize, class Function,
          ReductionLayout<In> Layout = Rows>
requires(!detail::StreamLike<Function>) [[nodiscard]] cudaError_t
    reduce_then_transform(In in, Out out, const Layout& rows, Init init, Op op, Term term,
                          Summarize summarize, Function function, const Execution& execution = {}) {
  return detail::normalize(in, out, rows, detail::normalization(init, op, term, summarize, function),
                           execution);
}

/// The same with `function(item, total)`.
template <DeviceArray In, DeviceArray Out, class Init, class Op, class Term, class Function,
          ReductionLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t reduce_then_transform(In in, Out out, const Layout& rows, Init init, Op op,
                                                Term term, Function function,
                                                const Execution& execution = {}) {
  if constexpr (detail::has_no_stream<Init, Op, Term, Function>()) {
    return rowbench::reduce_then_transform(in, out, rows, init, op, term, detail::TotalAsItIs{}, function,
                                           execution);
  } else {
    return cudaErrorInvalidValue;
  }
}

/// As in PyTorch, -inf masks an item, and a row that has a NaN, a +inf or nothing but -inf is all NaN.
template <DeviceArray In, DeviceArray Out, ReductionLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t softmax(In in, Out out, const Layout& rows, const Execution& execution = {}) {
  return detail::normalize_by(in, out, rows, detail::Softmax<detail::WideItemOf<In>, false>{}, execution);
}

template <DeviceArray In, DeviceArray Out, ReductionLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t log_softmax(In in, Out out, const Layout& rows, const Execution& execution = {}) {
  return detail::normalize_by(in, out, rows, detail::Softmax<detail::WideItemOf<In>, true>{}, execution);
}

/// x / sqrt(mean(x²) + epsilon)
template <DeviceArray In, DeviceArray Out, ReductionLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t rms_norm(In in, Out out, const Layout& rows, detail::WideItemOf<In> epsilon,
                                   const Execution& execution = {}) {
  return detail::normalize_by(in, out, rows, detail::RootMeanSquare<detail::WideItemOf<In>>{epsilon},
                              execution);
}

/// The gradient of a softmax's input, from its result `y` and the gradient of that: y (g - Σ y g).
template <DeviceArray Y, DeviceArray Gradients, DeviceArray Out, ReductionLayout<Y> Layout = Rows>
[[nodiscard]] cudaError_t softmax_backward(Y y, Gradients of_y, Out out, const Layout& rows,
                                           const Execution& execution = {}) {
  return detail::normalize_back(y, of_y, out, rows,
                                detail::SoftmaxGradient<detail::GradientOf<Y, Gradients>>{}, execution);
}

/// The same for `log_softmax`: g - exp(y) Σ g.
template <DeviceArray Y, DeviceArray Gradients, DeviceArray Out, ReductionLayout<Y> Layout = Rows>
[[nodiscard]] cudaError_t log_softmax_backward(Y y, Gradients of_y, Out out, const Layout& rows,
                                               const Execution& execution = {}) {
  return detail::normalize_back(y, of_y, out, rows,
                                detail::LogSoftmaxGradient<detail::GradientOf<Y, Gradients>>{}, execution);
}

/// The same for `rms_norm`, from its input. The sum of x g must be in range.
template <DeviceArray X, DeviceArray Gradients, DeviceArray Out, ReductionLayout<X> Layout = Rows>
[[nodiscard]] cudaError_t rms_norm_backward(X x, Gradients of_y, Out out, const Layout& rows,
                                            detail::GradientOf<X, Gradients> epsilon,
                                            const Execution& execution = {}) {
  return detail::normalize_back(x, of_y, out, rows,
                                detail::RootMeanSquareGradient<decltype(epsilon)>{{epsilon}}, execution);
}

/// These make their totals in the canonical order, so that a row has the same bits in any batch. They take
/// `Rows` or `PitchedRows`.
namespace canonical {

template <DeviceIterator In, DeviceIterator Out, class Init, class Op, class Term, class Summarize,
          class Function, ReductionLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t reduce_then_transform(In in, Out out, const Layout& rows, Init init, Op op,
                                                Term term, Summarize summarize, Function function,
                                                const Execution& execution = {}) {
  return detail::normalize<true>(in, out, rows, detail::normalization(init, op, term, summarize, function),
                                 execution);
}

template <DeviceIterator In, DeviceIterator Out, ReductionLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t softmax(In in, Out out, const Layout& rows, const Execution& execution = {}) {
  return detail::normalize_by<true>(in, out, rows, detail::Softmax<detail::WideItemOf<In>, false>{},
                                    execution);
}

template <DeviceIterator In, DeviceIterator Out, ReductionLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t log_softmax(In in, Out out, const Layout& rows, const Execution& execution = {}) {
  return detail::normalize_by<true>(in, out, rows, detail::Softmax<detail::WideItemOf<In>, true>{},
                                    execution);
}

template <DeviceIterator In, DeviceIterator Out, ReductionLayout<In> Layout = Rows>
[[nodiscard]] cudaError_t rms_norm(In in, Out out, const Layout& rows, detail::WideItemOf<In> epsilon,
                                   const Execution& execution = {}) {
  return detail::normalize_by<true>(in, out, rows, detail::RootMeanSquare<detail::WideItemOf<In>>{epsilon},
                                    execution);
}

}  // namespace canonical
}  // namespace rowbench
