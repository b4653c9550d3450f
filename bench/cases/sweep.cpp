#include <fmt/format.h>

#include <set>

#include "bench/cases/suites.hpp"

namespace rowbench::suite {
namespace {

constexpr std::int64_t input_bytes = 1 << 30, base_length = 1000, longest_length = 1 << 28;

/// The rows, without a modifier, that hold about so many items.
using RowsOf = std::function<std::string(std::int64_t items)>;

SuiteEntry entry(const Primitive& primitive, const RowsOf& rows_of,
                 const GpuModifier& modifier = on_gpu_aligned) {
  return {.breadth = SuiteEntry::Breadth::headline,
          .shape_for = [=, operands = primitive.operand_count](const Variant& variant, Type type) {
            return fmt::format("{}:{}", rows_of(input_bytes / (operands * variant.input_bytes(type))),
                               modifier.name);
          }};
}

RowsOf rows_of_length(std::int64_t length) {
  return [=](std::int64_t items) {
    return fmt::format("{}x{}", std::max<std::int64_t>((items + length / 2) / length, 1), length);
  };
}

std::int64_t first_prime_from(std::int64_t number) {
  for (std::int64_t divisor = 2; divisor * divisor <= number; ++divisor) {
    if (number % divisor == 0) return first_prime_from(number + 1);
  }
  return number;
}

std::set<std::int64_t> row_lengths(SweptLengths which) {
  if (which == SweptLengths::some) {
    return {1, 2, 3, 7, 16, 31, 32, 33, 127, 1024, 4097, 65537, (1 << 20) - 1, 1 << 23, 1 << 26};
  }
  std::set<std::int64_t> lengths;
  for (std::int64_t power = 2; power <= longest_length; power *= 2) {
    lengths.insert({power - 1, power, power + 1, first_prime_from(power / 4 * 3 + 1)});
  }
  return lengths;
}

/// Where rows mean nothing: a round count, and its neighbours.
std::vector<RowsOf> item_counts() {
  std::vector<RowsOf> all;
  for (const int step : {-1, 0, 1}) {
    all.emplace_back([=](std::int64_t items) { return fmt::format("1x{}", (items >> 20 << 20) + step); });
  }
  return all;
}

std::vector<RowsOf> ragged_rows() {
  std::vector<RowsOf> all;
  for (const char* kind : {"uniform16", "power_law", "mostly_empty"}) {
    all.emplace_back([=](std::int64_t items) { return fmt::format("{}@{}", kind, items); });
  }
  // One unbroken run of empty rows; and half the items in one row, among rows of 4.
  all.emplace_back([](std::int64_t items) {
    return fmt::format("{0}+{1}x0+{0}", rows_of_length(base_length)(items / 2), items / 16);
  });
  all.emplace_back([](std::int64_t items) { return fmt::format("{0}x4+{1}+{0}x4", items / 16, items / 2); });
  return all;
}

/// Along an axis, rows that are short, of the usual length, and as long as they can be.
std::vector<RowsOf> rows_in(Layout::Kind layout) {
  std::vector<RowsOf> all;
  if (layout == Layout::Kind::axis) {
    for (const std::int64_t inner : {2, 3, 16, 33, 100, 1037, 4096}) {
      for (const std::int64_t length : {std::int64_t{8}, base_length, longest_length}) {
        all.emplace_back([=](std::int64_t items) {
          const std::int64_t lines = items / inner, fitting = std::min(length, lines);
          return fmt::format("{}x{}x{}", lines / fitting, fitting, inner);
        });
      }
    }
    all.emplace_back([](std::int64_t items) { return fmt::format("1x4x{}", items / 4); });
  } else if (layout == Layout::Kind::pitched) {
    for (const auto& [length, pitch] : {std::pair{100, 128}, {1000, 1024}, {1001, 1023}, {50257, 50304}}) {
      all.emplace_back([rows_of = rows_of_length(length), pitch = pitch](std::int64_t items) {
        return fmt::format("{}:pitch{}", rows_of(items), pitch);
      });
    }
  } else if (layout == Layout::Kind::vectors) {
    for (const std::int64_t inner : {3, 20, 100, 1037}) {
      for (const char* kind : {"uniform50", "power_law"})
        all.emplace_back(
            [=](std::int64_t items) { return fmt::format("{}@{}:inner{}", kind, items / inner, inner); });
    }
  } else {
    for (const char* kind : {"uniform16", "power_law"}) {
      all.emplace_back([=](std::int64_t items) {
        return fmt::format("{}@{}:{}", kind, items, layout == Layout::Kind::flags ? "flags" : "keys");
      });
    }
  }
  return all;
}

std::vector<RowsOf> other_rows(SweptLengths which) {
  if (which == SweptLengths::none) return item_counts();
  std::vector<RowsOf> all;
  for (const std::int64_t length : row_lengths(which)) all.push_back(rows_of_length(length));
  for (const RowsOf& ragged : ragged_rows()) all.push_back(ragged);
  return all;
}

}  // namespace

std::vector<SuiteEntry> sweep_entries(const Primitive& primitive) {
  std::vector<SuiteEntry> entries;
  entries.reserve(gpu_modifiers.size());
  for (const GpuModifier& modifier : gpu_modifiers) {
    entries.push_back(entry(primitive, rows_of_length(base_length), modifier));
  }
  entries.front().breadth = SuiteEntry::Breadth::axes;
  for (const RowsOf& rows : other_rows(primitive.swept_lengths)) entries.push_back(entry(primitive, rows));
  for (const Layout::Kind layout : primitive.layouts) {
    for (const RowsOf& rows : rows_in(layout)) entries.push_back(entry(primitive, rows));
  }
  return entries;
}

}  // namespace rowbench::suite
