// Scans and reductions on the CPU in the canonical order, in which a row's results depend only on its items.
// It needs no CUDA. docs/canonical-order.md gives the order, and what an operator must do to keep it.
#pragma once

#include <array>
#include <cfloat>
#include <functional>
#include <iterator>
#include <stdexcept>

#include <rowbench/accumulator.hpp>
#include <rowbench/canonical_affine.hpp>
#include <rowbench/detail/core/unbounded.hpp>
#include <rowbench/rows.hpp>

#if defined(__FAST_MATH__) || FLT_EVAL_METHOD != 0
#error \
    "the canonical order needs each operation rounded as written: compile without -ffast-math and x87 arithmetic"
#endif

namespace rowbench::host_canonical {

using rowbench::rounded;

/// The total of one row's items so far.
template <class Value, class Op>
class Total {
 public:
  explicit Total(Op op = {}) : op_(op) {}

  void add(const Value& item) {
    const bool begins_group = count_ % radix == 0;
    if (begins_group && count_ > 0) close_groups();
    const Kept kept = keep(rowbench::rounded(item));
    before_[0] = begins_group ? kept : join(before_[0], kept);
    ++count_;
  }

  bool empty() const { return count_ == 0; }
  void clear() { count_ = 0; }

  /// There must be an item.
  Value value() const { return rowbench::detail::plain(total()); }
  /// `op(init, value())`, or `init` if there is no item.
  Value after(const Value& init) const {
    return empty() ? init : rowbench::detail::plain(join(keep(init), total()));
  }

 private:
  using Kept = rowbench::detail::KeptAs<Op, Value>;
  static constexpr bool is_plain = std::same_as<Kept, Value>;
  static constexpr std::uint64_t radix = 32;

  static Kept keep(const Value& value) {
    if constexpr (is_plain)
      return value;
    else
      return Kept::of(value);
  }
  Kept join(const Kept& earlier, const Kept& later) const {
    if constexpr (is_plain)
      return op_(earlier, later);
    else
      return earlier.then(later);
  }

  Kept total() const {
    Kept all = before_[0];
    for (std::uint64_t level = 1, group = (count_ - 1) / radix; group > 0; ++level, group /= radix) {
      if (group % radix != 0) all = join(before_[level], all);
    }
    return all;
  }

  /// Each group that the last item filled joins its earlier siblings.
  void close_groups() {
    for (std::uint64_t level = 1, group = count_ / radix - 1;; ++level, group /= radix) {
      before_[level] = group % radix == 0 ? before_[level - 1] : join(before_[level], before_[level - 1]);
      if (group % radix != radix - 1) return;
    }
  }

  mutable Op op_;
  std::uint64_t count_ = 0;
  /// The total of the open group's items, and for each level above it that of the earlier siblings.
  std::array<Kept, 13> before_{};
};

namespace detail {

/// Calls `visit(row, begin, end, total)` for each row, with an empty total.
template <class Read, class Op, class Visit>
void for_each_row(const Rows& rows, const Op& op, Visit visit) {
  if (!rows.valid()) throw std::invalid_argument("rowbench: the rows have an impossible size, or no offsets");
  for (std::int64_t row = 0; rows.ragged() && row < rows.count(); ++row) {
    if (rows.begin(row) < 0 || rows.begin(row + 1) < rows.begin(row))
      throw std::invalid_argument("rowbench: the rows' offsets are negative, or decrease");
  }
  if (rows.count() > 0 && rows.begin(rows.count()) - rows.begin(0) > rows.items())
    throw std::invalid_argument("rowbench: the rows' offsets span more items than there are");
  Total<std::decay_t<std::invoke_result_t<Read, std::int64_t>>, Op> total(op);
  for (std::int64_t row = 0; row < rows.count(); ++row, total.clear())
    visit(row, rows.begin(row), rows.begin(row + 1), total);
}

template <class Item, class Out>
struct Widen : Accumulator<Item> {};
template <std::integral Item, class Out>
requires std::is_arithmetic_v<Out> &&(sizeof(Out) > sizeof(Item)) struct Widen<Item, Out> {
  using Type = std::common_type_t<Item, Out>;
};

/// What items accumulate in, on their way to the iterator `Out`.
template <class Item, class Out>
using Widened = typename Widen<std::decay_t<Item>, std::decay_t<decltype(std::declval<Out&>()[0])>>::Type;

template <class Total, class Out>
auto writer_to(Out out) {
  return [out](std::int64_t i, const Total& total) mutable {
    if constexpr (requires { out[i] = total; })
      out[i] = total;
    else
      out[i] = static_cast<std::iter_value_t<Out>>(total);
  };
}

}  // namespace detail

// In these three, `read(i)` gives item i in the type to accumulate in, which may be a tuple, and
// `write(i, value)` takes a result. Offsets are in host memory. Bad rows throw std::invalid_argument.

template <class Read, class Write, class Op>
void inclusive_scan_with(Read read, Write write, const Rows& rows, Op op) {
  detail::for_each_row<Read>(rows, op, [&](std::int64_t, std::int64_t begin, std::int64_t end, auto& total) {
    for (std::int64_t i = begin; i < end; ++i) {
      total.add(read(i));
      write(i, total.value());
    }
  });
}

/// Each result but a row's first is `op(init, the inclusive result before it)`.
template <class Read, class Write, class Value, class Op>
void exclusive_scan_with(Read read, Write write, const Rows& rows, Value init, Op op) {
  detail::for_each_row<Read>(rows, op, [&](std::int64_t, std::int64_t begin, std::int64_t end, auto& total) {
    for (std::int64_t i = begin; i < end; ++i) {
      const auto before = total.after(init);
      total.add(read(i));
      write(i, before);
    }
  });
}

/// Writes `op(init, the last inclusive result)` for each row, and `init` for an empty one.
template <class Read, class Write, class Value, class Op>
void reduce_with(Read read, Write write, const Rows& rows, Value init, Op op) {
  detail::for_each_row<Read>(rows, op,
                             [&](std::int64_t row, std::int64_t begin, std::int64_t end, auto& total) {
                               for (std::int64_t i = begin; i < end; ++i) total.add(read(i));
                               write(row, total.after(init));
                             });
}

// These accumulate in the type that the input, or the function, gives; but 16-bit floats in float, and
// integers in the output's type if that is wider. A scan's output may be its input.

template <std::random_access_iterator In, class Out, class Op = std::plus<>>
void inclusive_scan(In in, Out out, const Rows& rows, Op op = {}) {
  using Value = detail::Widened<std::iter_value_t<In>, Out>;
  host_canonical::inclusive_scan_with([&](std::int64_t i) { return static_cast<Value>(in[i]); },
                                      detail::writer_to<Value>(out), rows, op);
}

template <std::random_access_iterator In, class Out, class Op = std::plus<>>
void exclusive_scan(In in, Out out, const Rows& rows, detail::Widened<std::iter_value_t<In>, Out> init,
                    Op op = {}) {
  using Value = decltype(init);
  host_canonical::exclusive_scan_with([&](std::int64_t i) { return static_cast<Value>(in[i]); },
                                      detail::writer_to<Value>(out), rows, std::move(init), op);
}

template <std::random_access_iterator In, class Out, class Op, class Function>
void transform_reduce(In in, Out out, const Rows& rows,
                      detail::Widened<std::indirect_result_t<Function, In>, Out> init, Op op,
                      Function function) {
  using Value = decltype(init);
  host_canonical::reduce_with([&](std::int64_t i) { return static_cast<Value>(function(in[i])); },
                              detail::writer_to<Value>(out), rows, std::move(init), op);
}

template <std::random_access_iterator In, class Out, class Op = std::plus<>>
void reduce(In in, Out out, const Rows& rows, detail::Widened<std::iter_value_t<In>, Out> init, Op op = {}) {
  host_canonical::transform_reduce(in, out, rows, std::move(init), op,
                                   [](std::iter_value_t<In> item) { return item; });
}

}  // namespace rowbench::host_canonical
