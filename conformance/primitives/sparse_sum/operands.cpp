#include "conformance/primitives/sparse_sum/operands.hpp"

#include <numeric>

#include "conformance/verify/fold.hpp"
#include "conformance/verify/inputs.hpp"

namespace rowbench::suite::sparse {
namespace {

using namespace oracle;

constexpr int lopsided_ratio = 1000;

RowLayout with_shuffled_lengths(const RowLayout& rows, Random random) {
  std::vector<std::int64_t> offsets(rows.count() + 1);
  for (std::int64_t row = 0; row < rows.count(); ++row) {
    offsets[row + 1] = rows.end(row) - rows.begin(row);
    std::swap(offsets[row + 1], offsets[random.below(row, row + 1) + 1]);
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  return RowLayout(offsets);
}

RowLayout with_fewer_items(const RowLayout& rows) {
  std::vector<std::int64_t> offsets(rows.count() + 1);
  for (std::int64_t row = 0; row <= rows.count(); ++row) offsets[row] = rows.begin(row) / lopsided_ratio;
  return RowLayout(offsets);
}

/// A column is the sum of the steps up to it in its row.
struct Columns {
  using State = std::int64_t;
  Relation relation;
  int side;
  Random random;
  std::int64_t longest_step, stride;
  View columns;
  View last_of_row;  ///< For `largest`: written by one fold, and read by the next.

  ROWBENCH_ANYWHERE State item(const Place& place) const {
    const std::uint64_t bits = random.bits(place.item);
    if (relation == Relation::repeats)
      return place.item / 10000 % 3 == 1 ? 0 : static_cast<State>(bits % 3 % (longest_step + 1));
    return stride * (1 + static_cast<State>(longest_step < 5 ? bits % longest_step : bits % 5));
  }
  ROWBENCH_ANYWHERE static State join(State earlier, State later) { return earlier + later; }
  ROWBENCH_ANYWHERE void write(const Place& place, State sum) const {
    if (columns.exists()) {
      columns.set_integer(place.item, start(place) + sum);
    } else if (place.ends_row()) {
      last_of_row.set_integer(place.row, sum);
    }
  }

  ROWBENCH_ANYWHERE State start(const Place& place) const {
    if (relation == Relation::largest) return INT32_MAX - last_of_row.at<State>(place.row);
    if (relation == Relation::disjoint && side == 1) return longest_step * place.length();
    return relation == Relation::interleaved ? side - 2 : relation == Relation::repeats ? 0 : -1;
  }
};

struct Negate {
  View values;

  ROWBENCH_ANYWHERE void operator()(std::int64_t i) const {
    values.holds_floats() ? values.set_real(i, -values.real(i))
                          : values.set_integer(i, 0 - values.integer(i));
  }
};

void draw_columns(Oracle& oracle, int side, Relation relation) {
  Device& device = oracle.device();
  const DeviceRows& rows = oracle.rows(side);
  // Steps are shorter where columns would otherwise pass 2^31.
  const std::int64_t longest =
      std::max({oracle.layout(0).longest(), oracle.layout(1).longest(), std::int64_t{1}});
  const int spread = relation == Relation::interleaved || relation == Relation::disjoint ? 2 : 1;
  const std::int64_t longest_step = std::clamp<std::int64_t>(INT32_MAX / (spread * longest), 1, 5);
  const bool shares_columns = relation == Relation::cancelling || relation == Relation::identical;
  const Array last_of_row = device.allocate_array(Type::i64, relation == Relation::largest ? rows.count : 0);
  const std::int64_t stride = relation == Relation::interleaved             ? 2
                              : relation == Relation::lopsided && side == 1 ? lopsided_ratio / 2
                              : relation == Relation::wide ? INT32_MAX / (longest_step * longest)
                                                           : 1;
  Columns fold{relation,
               side,
               oracle.recipe().structure.fork(shares_columns ? 0 : side).fork("columns"),
               longest_step,
               stride,
               {},
               View::of(last_of_row)};
  if (relation == Relation::largest) fold_rows(device, rows, fold);
  fold.columns = oracle.input(2 * side);
  fold_rows(device, rows, fold);
}

}  // namespace

std::vector<RowLayout> lay_out_operands(const RowLayout& rows, const Shape& shape, Random random) {
  const Relation relation = relation_of(shape.distribution);
  const RowLayout full = rows.as_ragged();
  if (relation == Relation::unrelated) return {full, with_shuffled_lengths(rows, random)};
  if (relation == Relation::lopsided) return {full, with_fewer_items(rows)};
  if (relation == Relation::left_empty) return {RowLayout(rows.count(), 0).as_ragged(), full};
  if (relation == Relation::right_empty) return {full, RowLayout(rows.count(), 0).as_ragged()};
  return {full, full};
}

void draw_operands(Oracle& oracle) {
  const Recipe& recipe = oracle.recipe();
  const Relation relation = relation_of(recipe.modifier);
  const bool cancels = relation == Relation::cancelling;
  for (int side = 0; side < 2; ++side) {
    if (!oracle.reuse(2 * side)) draw_columns(oracle, side, relation);
    const DeviceRows& rows = oracle.rows(side);
    const View values = oracle.input(2 * side + 1);
    draw_terms(oracle, values, rows, recipe.random.fork(cancels ? 0 : side).fork("values"),
               {.has_profile = relation != Relation::repeats});
    if (cancels && side == 1) for_each_index(oracle.device(), rows.items, Negate{values});
  }
}

}  // namespace rowbench::suite::sparse
