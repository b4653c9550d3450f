#include "conformance/primitives/normalize/answers.hpp"

#include "conformance/verify/drift.hpp"
#include "conformance/verify/error_bound.hpp"
#include "conformance/verify/fold.hpp"
#include "conformance/verify/numbers.hpp"
#include "reference/normalize.hpp"

namespace rowbench::suite::normalizing {
namespace {

using namespace oracle;

/// A result, and how far it may err: by `own`, and by `per_total` for each unit of error in its row's total.
struct Result {
  double value, own, per_total;
};

struct OfExponentials {
  struct State {
    SumOfExponentials sum;
    std::int64_t terms;
  };
  View in;
  bool gives_logarithms;

  OfExponentials(const Oracle& oracle, Kind kind)
      : in(oracle.input()), gives_logarithms(kind == Kind::log_softmax) {}

  ROWBENCH_ANYWHERE State item(const Place& place) const {
    return {SumOfExponentials::of(in.real(place.item)), in.real(place.item) == -HUGE_VAL ? 0 : 1};
  }
  ROWBENCH_ANYWHERE static State join(const State& earlier, const State& later) {
    return {earlier.sum.then(later.sum), earlier.terms + later.terms};
  }
  ROWBENCH_ANYWHERE double error_of(const State& total) const {
    return unit_roundoff_of(in.type) * logsumexp_roundings(total.terms);
  }
  void allow_drift(Oracle& oracle, Target totals) const { allow_drift_of_logsumexps(oracle, totals); }

  ROWBENCH_ANYWHERE Result result(const Place& place, const State& total) const {
    if (!std::isfinite(total.sum.largest)) return {NAN, 0, 0};
    const double gap = in.real(place.item) - total.sum.largest, roundoff = unit_roundoff_of(in.type),
                 logarithm = gap - std::log(total.sum.sum.high), share = std::exp(gap) / total.sum.sum.high;
    if (gives_logarithms) return {logarithm, -4 * roundoff * logarithm, 1};
    return {share, share > 0 ? roundoff * (8 - 4 * logarithm) * share : 0, share};
  }
};

struct OfProducts {
  struct State {
    Wide sum;
    SumSpread spread;
  };
  View x, y;
  bool is_rms;

  OfProducts(const Oracle& oracle, Kind kind)
      : x(oracle.input()), y(oracle.input(kind == Kind::rms ? 0 : 1)), is_rms(kind == Kind::rms) {}

  ROWBENCH_ANYWHERE State item(const Place& place) const {
    const Wide term = Wide::load(x, place.item) * Wide::load(y, place.item);
    return {term, SumSpread::of(term.high)};
  }
  ROWBENCH_ANYWHERE static State join(const State& earlier, const State& later) {
    return {earlier.sum + later.sum, earlier.spread.then(later.spread)};
  }
  ROWBENCH_ANYWHERE double error_of(const State& total) const { return total.spread.bound(x.type, true); }
  void allow_drift(Oracle& oracle, Target totals) const { allow_drift_of_sums(oracle, {x, y}, totals); }

  ROWBENCH_ANYWHERE Result result(const Place& place, const State& total) const {
    const double item = x.real(place.item), sum = total.sum.high, roundoff = unit_roundoff_of(x.type);
    if (!is_rms) {
      const double gradient = y.real(place.item);
      return {(Wide{item} * (Wide{gradient} + total.sum * Wide{-1})).high,
              2 * roundoff * std::fabs(item) * (std::fabs(gradient) + std::fabs(sum)), std::fabs(item)};
    }
    const auto length = static_cast<double>(place.length());
    const double square = sum / length + reference::rms_epsilon, value = item / std::sqrt(square);
    return {value, 8 * roundoff * std::fabs(value), std::fabs(value) / (2 * square * length)};
  }
};

/// Keeps the fold of each row from `first_row` on, as far as it has gone at the chunk's end.
template <class Of>
struct KeepTotals : Of {
  typename Of::State* totals;
  std::int64_t first_row, rows, last_item;

  ROWBENCH_ANYWHERE void write(const Place& place, const typename Of::State& state) const {
    if ((place.ends_row() || place.item + 1 == last_item) && place.row < first_row + rows)
      totals[place.row - first_row] = state;
  }
};

template <class Of>
struct WriteResult {
  Of of;
  const typename Of::State* totals;
  std::int64_t first_row;
  View to, drift;
  bool writes_bounds;

  ROWBENCH_ANYWHERE void operator()(const Place& place) const {
    const typename Of::State total = totals[place.row - first_row];
    const Result result = of.result(place, total);
    if (!writes_bounds) return to.set_real(place.item, result.value);
    const double bound =
        result.own + 2 * underflow_of(to.type) +
        result.per_total * (of.error_of(total) + (drift.exists() ? drift.real(place.row) : 0));
    to.set_real(place.item, std::isfinite(bound) && std::isfinite(result.value) ? bound : 0);
  }
};

/// The totals of the rows that have items in the chunk. One that goes on past it is followed to its end,
/// once.
template <class Of>
Array totals_of(Oracle& oracle, Kind kind) {
  constexpr std::int64_t words = sizeof(typename Of::State) / 8;
  const DeviceRows& rows = oracle.rows();
  const std::int64_t count = std::min(rows.last_row + 1, rows.count) - rows.first_row;
  Device& device = oracle.device();
  const Array totals = device.allocate_array(Type::u64, count * words);
  Array &carry = oracle.next_carry(), &open = oracle.next_carry();
  const auto fold = [&](const Oracle& chunk, Array& from) {
    fold_rows(
        device, chunk.rows(),
        KeepTotals<Of>{
            {chunk, kind}, totals.data<typename Of::State>(), rows.first_row, count, chunk.rows().last_item},
        Prefix::inclusive, &from);
  };
  fold(oracle, carry);
  if (rows.last_item == rows.items) return totals;
  const Array last = totals.part((count - 1) * words, words);
  if (rows.first_item > oracle.layout().begin(rows.last_row)) {
    device.copy(last.bytes().data(), open.bytes());
    return totals;
  }
  Array onward = carry;
  const std::int64_t end = oracle.layout().end(rows.last_row), length = rows.last_item - rows.first_item;
  for (std::int64_t first = rows.last_item; first < end; first += length)
    fold(oracle.drawn(first, std::min(first + length, end)), onward);
  open = last;
  return totals;
}

template <class Of>
void write_each(Oracle& oracle, Kind kind, bool writes_bounds) {
  const Of of(oracle, kind);
  const Array totals = totals_of<Of>(oracle, kind);
  const Array drift =
      oracle.allows_drift() ? Array(Type::f64, std::vector<double>(oracle.rows().count)) : Array();
  of.allow_drift(oracle, {View::of(drift), Target::Keeps::totals});
  for_each_place(
      oracle.device(), oracle.rows(),
      WriteResult<Of>{of, totals.data<typename Of::State>(), oracle.rows().first_row,
                      writes_bounds ? oracle.bounds() : oracle.expected(), View::of(drift), writes_bounds});
}

void write_either(Oracle& oracle, Kind kind, bool writes_bounds) {
  (kind <= Kind::log_softmax ? write_each<OfExponentials> : write_each<OfProducts>)(oracle, kind,
                                                                                    writes_bounds);
}

}  // namespace

void write_answers(Oracle& oracle, Kind kind) { write_either(oracle, kind, false); }
void write_bounds(Oracle& oracle, Kind kind) { write_either(oracle, kind, true); }

}  // namespace rowbench::suite::normalizing
