// Finds, among whatever was measured, the shapes that belong on one chart.
#pragma once

#include "bench/report/report.hpp"

namespace rowbench::suite::page {

/// The measurements of one workload.
struct Stop {
  /// What its shape's modifier changes. Who makes the inputs is no change.
  enum class Modified { no, placement, pattern, layout, timing };

  std::string shape;
  double rows = 0, columns = 0;  ///< Zero unless the shape is plainly RxC.
  std::vector<const Measurement*> cases;
  Modified modified = Modified::no;

  double items() const { return rows * columns; }
  /// Null if that implementation has none.
  const Measurement* find(const std::string& impl) const;
};

using Sweep = std::vector<Stop>;

/// One with no cases yet.
Stop stop_at(const std::string& shape_name);

/// The shapes of a primitive's main variant and type: those measured on the most shapes.
struct Sweeps {
  std::string primitive, variant, type;
  Sweep by_row_length;  ///< About equally many items in ever longer rows. Empty, or two stops or more.
  Sweep by_size;        ///< Ever more rows of one length. Likewise.
  Sweep others;         ///< The ragged shapes, and any that fit neither line.
  /// The variants that were measured only on shapes of their own, which are all their `others`.
  std::vector<Sweeps> apart;

  /// The stops that say how fast the primitive is: all but the small ones of `by_size`.
  Sweep at_full_size() const;
};

/// One for each primitive, in order of appearance. They refer to the measurements.
std::vector<Sweeps> find_sweeps(const std::vector<Measurement>& measurements);

/// The implementations with a case in the sweep: `tuned` first, the CPU's last.
std::vector<std::string> implementations_in(const Sweep& sweep, const Report& report);

}  // namespace rowbench::suite::page
