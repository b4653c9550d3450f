#include "conformance/verify/values.hpp"

#include <cmath>
#include <concepts>

namespace rowbench::suite {

Array random_values(Type type, std::int64_t count, Random random, double scale) {
  return values_of(type, count, RandomValues{random, scale});
}

Array whole_values(Type type, std::int64_t count, Random random, std::int64_t longest, int factors) {
  return values_of(type, count, WholeValues(type, random, longest, factors));
}

Array trending_values(Type type, std::int64_t count, Random random, Trend trend) {
  return values_of(type, count, TrendingValues(count, random, trend));
}

void plant_special_values(const Array& values, const RowLayout& rows, Random random) {
  struct Planting {
    double value;
    double second_value;
    bool fills_row;
  };
  constexpr double inf = INFINITY;
  constexpr std::array<Planting, 8> plantings{{{NAN, 1, false},
                                               {inf, inf, true},
                                               {-inf, -inf, true},
                                               {inf, 1, false},
                                               {-inf, 1, false},
                                               {inf, -inf, false},
                                               {NAN, NAN, false},
                                               {inf, inf, false}}};
  const std::int64_t period = std::ssize(plantings) + 1;  // One row in each period stays finite.
  const std::int64_t phase = random.fork("phase").below(0, std::ssize(plantings));
  visit_type(values.type(), [&]<class T>(Tag<T>) {
    if constexpr (!std::integral<T>) {
      host::for_each_row(rows.all(), [&](std::int64_t row, std::int64_t begin, std::int64_t end) {
        const std::size_t turn = (row + phase) % period;
        if (begin == end || turn == plantings.size()) return;
        const Planting& planting = plantings[turn];
        T* items = values.data<T>() + begin;
        if (planting.fills_row) std::fill_n(items, end - begin, static_cast<T>(planting.value));
        items[random.below(2 * row, end - begin)] = static_cast<T>(planting.second_value);
        items[random.below(2 * row + 1, end - begin)] = static_cast<T>(planting.value);
      });
    }
  });
}

}  // namespace rowbench::suite
