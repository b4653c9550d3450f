#pragma once

#include <host/parallel.hpp>

#include <vector>

#include <rowbench/host_canonical.hpp>

namespace rowbench::host {

/// h = a h + b in the canonical order, with the running products of a. It takes an item at a time, since each
/// product carries an exponent of its own.
template <class T>
void canonical_recurrence(const Shape& shape, const T* a, const T* b, T* products, T* h, bool reverse) {
  struct Step {
    T a, b;
  };
  for_each_part(shape, [&](const Part& part) {
    std::vector<host_canonical::Total<Step, canonical::Affine>> totals;
    for (std::int64_t row = part.first_row; row < part.last_row; ++row) {
      const std::int64_t begin = shape.rows.begin(row) + row * shape.gap,
                         length = shape.rows.begin(row + 1) - shape.rows.begin(row);
      for (std::int64_t column = part.first_column; column < part.last_column; column += panel_columns) {
        totals.resize(std::min(part.last_column - column, panel_columns));
        for (auto& total : totals) total.clear();
        for (std::int64_t position = 0; position < length; ++position) {
          std::int64_t i = (begin + (reverse ? length - 1 - position : position)) * shape.inner + column;
          for (auto& total : totals) {
            total.add({a[i], b[i]});
            const Step through = total.value();
            products[i] = through.a;
            h[i++] = through.b;
          }
        }
      }
    }
  });
}

}  // namespace rowbench::host
