// Faults in following a layout.
#include <utility>

#include "conformance/faults/planter.hpp"

namespace rowbench::suite {
namespace {

using Launch = Planter::Launch;
using Kind = Layout::Kind;

/// Scans `columns` items from `start` on, `step` apart.
void scan_row(const Launch& call, std::int64_t start, std::int64_t columns, std::int64_t step = 1) {
  double sum = 0;
  for (std::int64_t i = start; i < start + columns * step; i += step)
    call.out()[i] = static_cast<float>(sum += call.in()[i]);
}

template <class Visit>
void for_each_start(const Launch& call, Visit visit) {
  for (std::int64_t row = 0; row < call.rows().count(); ++row)
    visit(row, call.arguments.layout.start_of(row, call.rows().columns()));
}

template <class BeginsRow>
void scan_segments(const Launch& call, BeginsRow begins_row) {
  double sum = 0;
  for (std::int64_t i = 0; i < call.items(); ++i)
    call.out()[i] = static_cast<float>(sum = (i == 0 || begins_row(i) ? 0 : sum) + call.in()[i]);
}

/// Each meets its own layout alone.
Planter::Target taking(Kind layout, const std::string& primitive = "scan",
                       const std::string& variant = "inclusive_sum") {
  return {.primitive = primitive, .variant = variant, .layout = layout};
}

void plant_strided_faults(Planter& planter) {
  planter.plant("axis_taken_as_last", taking(Kind::axis), "whole numbers",
                [](const Launch& call) { call.solve(); });
  planter.plant("axis_in_whole_vectors", taking(Kind::axis), "whole numbers", [](const Launch& call) {
    const std::int64_t inner = call.arguments.layout.inner;
    for_each_start(call, [&](std::int64_t row, std::int64_t start) {
      if (inner < 4 || row % inner < inner / 4 * 4) scan_row(call, start, call.rows().columns(), inner);
    });
  });
  planter.plant("gap_written", taking(Kind::pitched), "wrote in the gap after row 0", [](const Launch& call) {
    for_each_start(call, [&](std::int64_t row, std::int64_t start) {
      const bool is_last = row + 1 == call.rows().count();
      scan_row(call, start, is_last ? call.rows().columns() : call.arguments.layout.pitch);
    });
  });
  planter.plant("gap_masked_by_zero", taking(Kind::pitched, "transform_reduce", "sum"), "random values",
                [](const Launch& call) {
                  for_each_start(call, [&](std::int64_t row, std::int64_t start) {
                    const std::int64_t columns = call.rows().columns();
                    double sum = 0;
                    for (std::int64_t i = 0; i < (row == 0 ? call.arguments.layout.pitch : columns); ++i)
                      sum += call.in()[start + i] * static_cast<double>(i < columns);
                    call.out()[row] = static_cast<float>(sum);
                  });
                });
}

void plant_marked_faults(Planter& planter) {
  planter.plant("flags_taken_as_tails", taking(Kind::flags), "whole numbers", [](const Launch& call) {
    const auto* flags = static_cast<const std::uint8_t*>(call.arguments.marks);
    scan_segments(call, [=](std::int64_t i) { return flags[i - 1] != 0; });
  });
  planter.plant("flags_cleared", taking(Kind::flags), "of the flags", [](const Launch& call) {
    auto* flags = static_cast<std::uint8_t*>(const_cast<void*>(call.arguments.marks));
    scan_segments(call, [=](std::int64_t i) { return std::exchange(flags[i], 0) != 0; });
  });
  planter.plant("keys_assumed_sorted", taking(Kind::keys), "whole numbers", [](const Launch& call) {
    const auto* keys = static_cast<const std::int32_t*>(call.arguments.marks);
    scan_segments(call, [=](std::int64_t i) { return keys[i] > keys[i - 1]; });
  });
  planter.plant("keys_packed_with_a_status", taking(Kind::keys), "whole numbers", [](const Launch& call) {
    const auto* keys = static_cast<const std::uint32_t*>(call.arguments.marks);
    scan_segments(call, [=](std::int64_t i) { return keys[i] << 2 != keys[i - 1] << 2; });
  });
}

}  // namespace

void plant_layout_faults(Planter& planter) {
  plant_strided_faults(planter);
  plant_marked_faults(planter);
}

}  // namespace rowbench::suite
