#include "conformance/model/row_layout.hpp"

#include <host/parallel.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace rowbench::suite {
namespace {

/// Adds rows of `length_of(row)` items, or vectors, until the shape has its items; the last is cut to fit.
template <class LengthOf>
RowLayout rows_up_to(const Shape& shape, LengthOf length_of) {
  std::vector<std::int64_t> offsets{0};
  for (std::int64_t row = 0, left = shape.items / shape.layout.inner; left > 0; ++row) {
    const std::int64_t length = std::min<std::int64_t>(left, length_of(row));
    for (std::int64_t column = 0; column < shape.layout.inner; ++column)
      offsets.push_back(offsets.back() + length);
    left -= length;
  }
  return RowLayout(offsets);
}

}  // namespace

RowLayout::RowLayout(const std::vector<std::int64_t>& offsets)
    : count_(std::ssize(offsets) - 1), offsets_(Type::i64, std::ssize(offsets)) {
  std::copy(offsets.begin(), offsets.end(), offsets_.data<std::int64_t>());
  find_longest();
}

RowLayout RowLayout::draw(const Shape& shape, Random random) {
  if (shape.kind == Shape::Kind::regular) return {shape.blocks[0].rows, shape.blocks[0].columns};
  if (shape.kind == Shape::Kind::uniform) {
    return rows_up_to(shape, [&](std::size_t row) { return random.below(row, 2 * shape.mean_length + 1); });
  }
  if (shape.kind == Shape::Kind::power_law) {
    const double longest = static_cast<double>(shape.items) / static_cast<double>(16 * shape.layout.inner);
    return rows_up_to(shape, [&](std::size_t row) {
      return static_cast<std::int64_t>(std::min(4 * std::pow(random.unit(row), -1 / 1.1), longest));
    });
  }
  if (shape.kind == Shape::Kind::mostly_empty) {
    return rows_up_to(shape, [&](std::size_t row) {
      return random.below(2 * row, 16) == 0 ? 1 + random.below(2 * row + 1, 255) : 0;
    });
  }
  std::vector<std::int64_t> offsets{0};
  offsets.reserve(shape.expected_rows() + 1);
  for (const Shape::Block& block : shape.blocks) {
    for (std::int64_t row = 0; row < block.rows; ++row) offsets.push_back(offsets.back() + block.columns);
  }
  return RowLayout(offsets);
}

void RowLayout::find_longest() {
  longest_ = columns_;
  for (std::int64_t row = 0; ragged() && row < count_; ++row)
    longest_ = std::max(longest_, end(row) - begin(row));
}

std::int64_t RowLayout::row_of(std::int64_t item) const {
  if (!ragged()) return item / columns_;
  const auto* first = offsets_.data<std::int64_t>();
  return std::upper_bound(first, first + count_, item) - first - 1;
}

RowLayout RowLayout::head(std::int64_t rows) const {
  RowLayout result = *this;
  result.count_ = rows;
  if (ragged()) result.offsets_ = offsets_.head(rows + 1);
  result.find_longest();
  return result;
}

RowLayout RowLayout::as_vectors(std::int64_t inner) const {
  if (inner == 1) return *this;
  std::vector<std::int64_t> offsets{0};
  for (std::int64_t row = 0; row < count_; row += inner)
    offsets.push_back(offsets.back() + end(row) - begin(row));
  return RowLayout(offsets);
}

RowLayout RowLayout::as_ragged() const {
  RowLayout result(count_, 0);
  result.offsets_ = offsets(Type::i64);
  result.longest_ = longest_;
  return result;
}

RowLayout RowLayout::held_in(std::shared_ptr<std::byte> copy) const {
  RowLayout result = *this;
  result.offsets_ = offsets_.held_in(std::move(copy));
  return result;
}

/// Ragged rows are listed as if the first held every item.
Shape RowLayout::outline() const {
  if (!ragged()) return {.items = items(), .blocks = {{count_, columns_}}};
  return {.kind = Shape::Kind::listed, .items = items(), .blocks = {{1, items()}, {count_ - 1, 0}}};
}

Type RowLayout::offset_type() const {
  return items() <= std::numeric_limits<std::int32_t>::max() ? Type::i32 : Type::i64;
}

Array RowLayout::offsets(Type type) const {
  Array array(type, count_ + 1);
  const auto write = [&]<class Offset>(Offset* to) {
    host::for_each_range(array.count(), [to, rows = all()](std::int64_t row, std::int64_t end) {
      for (; row < end; ++row) to[row] = static_cast<Offset>(rows.begin(row));
    });
  };
  type == Type::i64 ? write(array.data<std::int64_t>()) : write(array.data<std::int32_t>());
  return array;
}

}  // namespace rowbench::suite
