// Filling a Problem and bounding its errors in host memory, by the recipes that an Oracle runs.
#pragma once

#include "conformance/primitives/shapes.hpp"
#include "conformance/verify/error_bound.hpp"
#include "conformance/verify/inputs.hpp"
#include "reference/host/parallel.hpp"

namespace rowbench::suite {

/// An array whose element `i` is `value_at(Tag<T>{}, i)`, converted.
template <class ValueAt>
Array tabulate(Type type, std::int64_t count, ValueAt value_at) {
  Array array(type, count);
  visit_type(type, [&]<class T>(Tag<T> tag) {
    on_all_cores(count, 1 << 14, [&](std::int64_t i, std::int64_t end) {
      for (; i < end; ++i) array.data<T>()[i] = static_cast<T>(value_at(tag, i));
    });
  });
  return array;
}

template <class Formula>
Array values_of(Type type, std::int64_t count, Formula formula) {
  Array array(type, count);
  on_all_cores(count, 1 << 14, [&](std::int64_t i, std::int64_t end) {
    for (; i < end; ++i) oracle::WriteElement<Formula>{oracle::View::of(array), formula}(i);
  });
  return array;
}

inline Array random_values(Type type, std::int64_t count, Random random, double scale = 1) {
  return values_of(type, count, RandomValues{random, scale});
}
inline Array whole_values(Type type, std::int64_t count, Random random, std::int64_t longest,
                          int factors = 1) {
  return values_of(type, count, WholeValues(type, random, longest, factors));
}
inline Array trending_values(Type type, std::int64_t count, Random random, Trend trend) {
  return values_of(type, count, TrendingValues(count, random, trend));
}
inline void plant_special_values(const Array& values, const RowLayout& rows, Random random) {
  oracle::plant_special_values(the_cpu(), oracle::View::of(values),
                               {rows.count(), rows.items(), rows.columns(), rows.all().offsets}, random);
}

inline Fill summands(int arrays = 1, int factors = 1) {
  return fill_by(
      [=](Oracle& oracle) {
        oracle::draw_summands(oracle, arrays, {factors, false});
      },
      std::vector<std::optional<Type>>(arrays));
}
inline Fill extremes(Trend trend) {
  return fill_by([=](Oracle& oracle) { oracle::draw_extremes(oracle, trend); }, {std::nullopt});
}

template <class T>
class SumBound {
 public:
  void add(double term) { spread_ = spread_.then(SumSpread::of(term)); }
  Accumulated<T> in_order() const {
    return static_cast<Accumulated<T>>(unit_roundoff<T> * spread_.bound(false));
  }
  Accumulated<T> in_any_order() const {
    return static_cast<Accumulated<T>>(unit_roundoff<T> * spread_.bound(true));
  }

 private:
  SumSpread spread_;
};

template <class T>
void bound_prefix_sums(const T* in, Accumulated<T>* bounds, std::int64_t stride, reference::Rows rows) {
  for (std::int64_t row = rows.first; row < rows.last; ++row) {
    SumBound<T> sum;
    for (std::int64_t i = rows.begin(row); i < rows.end(row); ++i) {
      sum.add(static_cast<double>(in[i]));
      bounds[i * stride] = sum.in_order();
    }
  }
}

}  // namespace rowbench::suite
