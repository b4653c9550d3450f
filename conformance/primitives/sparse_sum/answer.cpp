// No merging: each entry finds its place in the result by a search in the other operand's row.
#include "conformance/primitives/sparse_sum/variants.hpp"
#include "conformance/verify/folds.hpp"
#include "conformance/verify/inputs.hpp"
#include "conformance/verify/numbers.hpp"

namespace rowbench::suite::sparse {
namespace {

using namespace oracle;

struct Side {
  DeviceRows rows;  ///< Their chunk holds the entries that go into the chunk of the result.
  View columns, values;
  View heads_before;  ///< For each of them, and for their end: how many before it begin an entry of the
                      ///< result.

  ROWBENCH_ANYWHERE std::int32_t column(std::int64_t entry) const { return columns.at<std::int32_t>(entry); }
  /// The row's first entry at or past a column.
  ROWBENCH_ANYWHERE std::int64_t find(std::int64_t row, std::int32_t wanted) const {
    return bisect(rows.begin(row), rows.begin(row + 1), [&](std::int64_t i) { return column(i) < wanted; });
  }
  ROWBENCH_ANYWHERE bool has(std::int64_t row, std::int64_t entry, std::int32_t wanted) const {
    return entry < rows.begin(row + 1) && column(entry) == wanted;
  }
  ROWBENCH_ANYWHERE std::int64_t heads(std::int64_t entry) const {
    return heads_before.at<std::int32_t>(entry);
  }
};

/// Cuts both sides before the column of an entry of `a`.
struct FindCut {
  Side a, b;
  std::int64_t* cuts;

  ROWBENCH_ANYWHERE void operator()(std::int64_t end) const {
    const std::int64_t entry = end == 0 ? a.rows.first_item : a.rows.last_item;
    const bool is_outer = end == 0 ? entry == 0 : entry == a.rows.items;
    const std::int64_t row = is_outer ? 0 : a.rows.place_of(entry).row;
    cuts[end] = is_outer ? entry : a.find(row, a.column(entry));
    cuts[2 + end] = is_outer ? end * b.rows.items : b.find(row, a.column(entry));
  }
};

/// A head is the first entry of its column in its row; of `b`, only if `a` lacks that column.
struct MarkHead {
  Side own, a;
  bool is_b;
  View marks;

  ROWBENCH_ANYWHERE void operator()(const Place& place) const {
    const std::int32_t column = own.column(place.item);
    const bool is_first = place.starts_row() || own.column(place.item - 1) != column;
    marks.set_integer(place.item,
                      is_first && !(is_b && a.has(place.row, a.find(place.row, column), column)) ? 1 : 0);
  }
};

struct WriteOffset {
  Side a, b;
  View offsets;
  std::int64_t base;

  ROWBENCH_ANYWHERE void operator()(std::int64_t row) const {
    offsets.set_integer(row, base + a.heads(a.rows.begin(row)) + b.heads(b.rows.begin(row)));
  }
};

/// For each head, adds up its column's values as `Sum::of` gives them, and has `Sum` write that.
template <class Sum>
struct WriteEntry {
  Side own, other;
  Sum sum;
  std::int64_t base;

  ROWBENCH_ANYWHERE void operator()(const Place& place) const {
    if (own.heads(place.item + 1) == own.heads(place.item)) return;
    const std::int32_t column = own.column(place.item);
    const std::int64_t in_other = other.find(place.row, column);
    auto total = Sum::of(own.values, place.item);
    for (auto i = place.item + 1; own.has(place.row, i, column); ++i)
      total = Sum::add(total, Sum::of(own.values, i));
    for (auto i = in_other; other.has(place.row, i, column); ++i)
      total = Sum::add(total, Sum::of(other.values, i));
    sum.write(base + own.heads(place.item) + other.heads(in_other), column, total);
  }
};

template <class Number>
struct SumOfValues {
  View columns, values;

  ROWBENCH_ANYWHERE static Number of(const View& from, std::int64_t i) { return Number::load(from, i); }
  ROWBENCH_ANYWHERE static Number add(Number x, Number y) { return x + y; }
  ROWBENCH_ANYWHERE void write(std::int64_t at, std::int32_t column, Number total) const {
    columns.set_integer(at, column);
    total.store(values, at);
  }
};

struct BoundOfSum {
  View bounds;

  ROWBENCH_ANYWHERE static SumSpread of(const View& from, std::int64_t i) {
    return SumSpread::of(from.real(i));
  }
  ROWBENCH_ANYWHERE static SumSpread add(const SumSpread& x, const SumSpread& y) { return x.then(y); }
  ROWBENCH_ANYWHERE void write(std::int64_t at, std::int32_t, const SumSpread& total) const {
    bounds.set_real(at, total.bound(bounds.type, true));
  }
};

/// Where each entry of an oracle's chunk goes.
struct Union {
  Device& device;
  Side a, b;
  std::array<Array, 2> memory;
  std::int64_t base = 0;

  explicit Union(Oracle& oracle)
      : device(oracle.device()),
        a{oracle.rows(0), oracle.input(0), oracle.input(1)},
        b{oracle.rows(1), oracle.input(2), oracle.input(3)} {
    const Array found = device.allocate_array(Type::i64, 4);
    for_each_index(device, 2, FindCut{a, b, found.data<std::int64_t>()});
    const Array cuts = device.fetch(Type::i64, found.bytes());
    base = oracle.use_entries(count_heads(a, 0, cuts.data<std::int64_t>()) +
                              count_heads(b, 1, cuts.data<std::int64_t>() + 2));
  }

  std::int64_t count_heads(Side& side, int index, const std::int64_t* cut) {
    side.rows.first_item = cut[0];
    side.rows.last_item = cut[1];
    const std::int64_t count = cut[1] - cut[0] + 1;
    const Array marks = device.allocate_array(Type::i32, count);
    device.fill(marks.bytes(), std::byte{0});
    for_each_place(device, side.rows, MarkHead{side, a, index == 1, View::of(marks.placed_at(cut[0]))});
    memory[index] = device.allocate_array(Type::i32, count);
    sum_rows(device, {1, count, count}, {View::of(marks)},
             {View::of(memory[index]), Target::Keeps::exclusive});
    side.heads_before = View::of(memory[index].placed_at(cut[0]));
    return *device.fetch(Type::i32, memory[index].part(count - 1, 1).bytes()).data<std::int32_t>();
  }

  template <class Sum>
  void write_entries(Sum sum) const {
    for_each_place(device, a.rows, WriteEntry<Sum>{a, b, sum, base});
    for_each_place(device, b.rows, WriteEntry<Sum>{b, a, sum, base});
  }
};

}  // namespace

void Add::answer(Oracle& oracle) {
  const Union both(oracle);
  const View offsets = oracle.expected(0);
  for_each_index(oracle.device(), offsets.first, offsets.last,
                 WriteOffset{both.a, both.b, offsets, both.base});
  with_numbers_of(oracle.recipe().type, [&]<class Number>(Tag<Number>) {
    both.write_entries(SumOfValues<Number>{oracle.expected(1), oracle.expected(2)});
  });
}

/// A sum of two values may underflow, and is rounded once, which every comparison allows for.
void Add::bound(Oracle& oracle) {
  write_constant(oracle.device(), oracle.bounds(2), {.as_real = underflow_of(oracle.recipe().type)});
  if (relation_of(oracle.recipe().modifier) == Relation::repeats)
    Union(oracle).write_entries(BoundOfSum{oracle.bounds(2)});
}

}  // namespace rowbench::suite::sparse
