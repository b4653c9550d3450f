#pragma once

#include "conformance/model/array.hpp"
#include "conformance/model/random.hpp"
#include "conformance/model/shape.hpp"
#include "reference/rows.hpp"

namespace rowbench::suite {

/// The actual rows of a workload. Copies share their offsets.
class RowLayout {
 public:
  RowLayout(std::int64_t count, std::int64_t columns) : count_(count), columns_(columns), longest_(columns) {}
  /// Ragged rows. The offsets start at 0 and never decrease.
  explicit RowLayout(const std::vector<std::int64_t>& offsets);
  /// Draws the rows of any shape but `example`.
  static RowLayout draw(const Shape& shape, Random random);

  std::int64_t count() const { return count_; }
  std::int64_t items() const { return begin(count_); }
  bool ragged() const { return offsets_.count() > 0; }
  /// The length of every row, unless they are ragged.
  std::int64_t columns() const { return columns_; }
  std::int64_t begin(std::int64_t row) const { return all().begin(row); }
  std::int64_t end(std::int64_t row) const { return all().end(row); }
  std::int64_t longest() const { return longest_; }
  /// The row that holds an item.
  std::int64_t row_of(std::int64_t item) const;

  reference::Rows all() const { return {0, count_, columns_, offsets_.data<std::int64_t>()}; }
  RowLayout head(std::int64_t rows) const;
  /// The ragged rows of vectors, of which these are the columns.
  RowLayout as_vectors(std::int64_t inner) const;
  /// The same rows, described by offsets.
  RowLayout as_ragged() const;
  /// The same ragged rows, read from a copy of their 64-bit offsets.
  RowLayout held_in(std::shared_ptr<std::byte> copy) const;
  /// A nameless shape with their size and their kind, which is all that an implementation's limits look at.
  Shape outline() const;

  /// The narrowest of `i32` and `i64` that holds the offsets.
  Type offset_type() const;
  /// The `count() + 1` offsets, as `i32` or `i64`.
  Array offsets(Type type) const;

 private:
  void find_longest();

  std::int64_t count_;
  std::int64_t columns_ = 0;
  std::int64_t longest_ = 0;
  Array offsets_;
};

}  // namespace rowbench::suite
