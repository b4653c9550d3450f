// No merging: each entry finds its place in the result by a search in the other operand's row.
#include "conformance/verify/folds.hpp"
#include "conformance/verify/inputs.hpp"
#include "conformance/verify/numbers.hpp"

namespace rowbench::suite {
namespace {

using namespace oracle;

struct Side {
  DeviceRows rows;
  View columns, values;

  ROWBENCH_ANYWHERE std::int32_t column(std::int64_t entry) const { return columns.at<std::int32_t>(entry); }
};

/// Where an entry of one side would stand in the other.
struct Counterpart {
  std::int64_t entry;  ///< How many of the other side's entries come before it.
  bool matches;        ///< Whether that entry has the same row and column.

  ROWBENCH_ANYWHERE Counterpart(const Side& own, std::int64_t own_entry, const Side& other) {
    const std::int64_t row = own.rows.place_of(own_entry).row, end = other.rows.begin(row + 1);
    const std::int32_t column = own.column(own_entry);
    entry = bisect(other.rows.begin(row), end, [&](std::int64_t i) { return other.column(i) < column; });
    matches = entry < end && other.column(entry) == column;
  }
};

/// Columns rise by 1 to 5 from -1, as in operands.cpp.
Side draw_side(Oracle& oracle, int index) {
  Device& device = oracle.device();
  const Side side{oracle.rows(index), oracle.input(2 * index), oracle.input(2 * index + 1)};
  const Random random = oracle.recipe().random.fork(index), for_steps = random.fork("columns");
  const Array memory = device.allocate_array(Type::i32, side.rows.items);
  const View steps = View::of(memory);
  for_each_index(device, side.rows.items, [=] ROWBENCH_ANYWHERE(std::int64_t i) {
    steps.set_integer(i, for_steps.bits(i) % 5 + (side.rows.place_of(i).starts_row() ? 0 : 1));
  });
  sum_rows(device, side.rows, {steps}, {side.columns});
  draw_terms(oracle, side.values, side.rows.items, random.fork("values"), 1);
  return side;
}

/// For each entry of `b`, and for its end: how many of the entries before it `a` lacks.
Array count_extras(Device& device, const Side& a, const Side& b) {
  const std::int64_t count = b.rows.items + 1;
  const Array memory = device.allocate_array(Type::i32, count);
  const View is_extra = View::of(memory);
  for_each_index(device, count, [=] ROWBENCH_ANYWHERE(std::int64_t j) {
    is_extra.set_integer(j, j < b.rows.items && !Counterpart(b, j, a).matches ? 1 : 0);
  });
  Array extras = device.allocate_array(Type::i32, count);
  sum_rows(device, {1, count, count}, {is_extra}, {View::of(extras), Target::Keeps::exclusive});
  return extras;
}

template <class Number>
void place_entries(Oracle& oracle, const Side& a, const Side& b) {
  Device& device = oracle.device();
  const Array memory = count_extras(device, a, b);
  const std::int32_t* extras_before = memory.data<std::int32_t>();
  const View offsets = oracle.expected(0), columns = oracle.expected(1), values = oracle.expected(2);
  for_each_index(device, a.rows.count + 1, [=] ROWBENCH_ANYWHERE(std::int64_t row) {
    offsets.set_integer(row, a.rows.begin(row) + extras_before[b.rows.begin(row)]);
  });
  for_each_index(device, a.rows.items, [=] ROWBENCH_ANYWHERE(std::int64_t i) {
    const Counterpart in_b(a, i, b);
    const std::int64_t at = i + extras_before[in_b.entry];
    columns.set_integer(at, a.column(i));
    (Number::load(a.values, i) + (in_b.matches ? Number::load(b.values, in_b.entry) : Number{}))
        .store(values, at);
  });
  for_each_index(device, b.rows.items, [=] ROWBENCH_ANYWHERE(std::int64_t j) {
    if (extras_before[j + 1] == extras_before[j]) return;
    const std::int64_t at = Counterpart(b, j, a).entry + extras_before[j];
    columns.set_integer(at, b.column(j));
    Number::load(b.values, j).store(values, at);
  });
}

void add(Oracle& oracle) {
  const Side a = draw_side(oracle, 0), b = draw_side(oracle, 1);
  (a.values.holds_floats() ? place_entries<Wide> : place_entries<Wrapping>)(oracle, a, b);
  // A sum of two values is rounded once, which every comparison allows for.
  if (!oracle.bounds(2).exists()) return;
  write_formula(oracle.device(), oracle.bounds(2), a.rows.items + b.rows.items, Constant{});
}

}  // namespace

Oracles sparse_sum_oracles() { return {{"add", add}}; }

}  // namespace rowbench::suite
