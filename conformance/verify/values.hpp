// Input values.
#pragma once

#include <concepts>

#include "conformance/model/array.hpp"
#include "conformance/model/row_layout.hpp"
#include "conformance/verify/formulas.hpp"
#include "reference/host/parallel.hpp"

namespace rowbench::suite {

/// An array whose element `i` is `value_at(Tag<T>{}, i)`, converted. Filled on all cores.
template <class ValueAt>
Array tabulate(Type type, std::int64_t count, ValueAt value_at) {
  Array array(type, count);
  visit_type(type, [&]<class T>(Tag<T> tag) {
    host::for_each_range(count, [&, values = array.data<T>()](std::int64_t begin, std::int64_t end) {
      for (std::int64_t i = begin; i < end; ++i) values[i] = static_cast<T>(value_at(tag, i));
    });
  });
  return array;
}

/// The first `count` elements of one of formulas.hpp.
template <class Formula>
Array values_of(Type type, std::int64_t count, Formula formula) {
  return tabulate(type, count, [=]<class T>(Tag<T>, std::int64_t i) {
    if constexpr (std::integral<T>) {
      return formula.integer(i);
    } else {
      return formula.real(i);
    }
  });
}

Array random_values(Type type, std::int64_t count, Random random, double scale = 1);
Array whole_values(Type type, std::int64_t count, Random random, std::int64_t longest, int factors = 1);
Array trending_values(Type type, std::int64_t count, Random random, Trend trend);

/// Plants NaNs and infinities in an array of floats: single ones, pairs, and whole rows of one infinity.
void plant_special_values(const Array& values, const RowLayout& rows, Random random);

}  // namespace rowbench::suite
