#pragma once

#include <optional>

#include "bench/render/page/html.hpp"

namespace rowbench::suite::page {

struct Cell {
  Html content;
  std::optional<double> key;  ///< What it sorts by, if not by its text.
};

class Table {
 public:
  /// `alignment` has an 'l' or an 'r' for each heading.
  Table(std::vector<std::string> headings, std::string alignment)
      : headings_(std::move(headings)), alignment_(std::move(alignment)) {}

  /// Missing cells at the end are left blank.
  void add(std::vector<Cell> row);

  /// Each is empty without rows. table.js gives a sortable one its controls, so that none is dead without it.
  Html plain() const { return render("table"); }
  Html sortable() const { return render("table listing sortable"); }
  /// On a phone each row of a listing becomes a block: the first cell, and under it the others with their
  /// headings.
  Html listing() const { return render("table listing"); }

 private:
  Html render(std::string_view classes) const;
  Html alignment_of(std::size_t column) const;

  std::vector<std::string> headings_;
  std::string alignment_;
  Html rows_;
};

/// In GB/s, without the unit.
Cell rate_cell(double bytes_per_second);
/// "-12.0%"
Cell change_cell(double ratio);

}  // namespace rowbench::suite::page
