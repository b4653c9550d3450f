#pragma once

#include <type_traits>

namespace rowbench::baselines {

struct NoInit {};

/// A scan of numbers or of tuples; with an initial value it is exclusive.
template <class In, class Out, class Op, class Init = NoInit>
struct ScanTask {
  static constexpr bool inclusive = std::is_same_v<Init, NoInit>;

  In in;
  Out out;
  Op op;
  Init init;

  /// The same, with `wrap(iterator)` for both its input and its output.
  auto through(auto wrap) const {
    return ScanTask<decltype(wrap(in)), decltype(wrap(out)), Op, Init>{wrap(in), wrap(out), op, init};
  }
};
template <class In, class Out, class Op>
ScanTask(In, Out, Op) -> ScanTask<In, Out, Op>;
template <class In, class Out, class Op, class Init>
ScanTask(In, Out, Op, Init) -> ScanTask<In, Out, Op, Init>;

}  // namespace rowbench::baselines
