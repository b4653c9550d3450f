#pragma once

#include "conformance/primitives/descriptor.hpp"
#include "conformance/verify/inputs.hpp"
#include "conformance/verify/numbers.hpp"
#include "reference/transform.hpp"

namespace rowbench::suite::elementwise {

/// a + b c, and with two outputs also a + b + c.
template <int Outputs>
struct OfThreeInputs {
  using ValueTypes = AllTypes;
  static constexpr auto patterns = oracle::all_term_patterns;
  static constexpr bool reads_every_item = true;

  static Variant describe() {
    Variant variant{.outputs = {{"out"}, {"sum"}},
                    .example = Example{{{"1x5", {{3, 4, 0, 8, 2}, {6, 7, 2, 1, 8}, {2, 5, 7, 4, 3}}}},
                                       {{15, 39, 14, 12, 26}, {11, 16, 9, 13, 13}}},
                    .in_place = true};
    variant.outputs.resize(Outputs);
    variant.example->outputs.resize(Outputs);
    return variant;
  }

  template <class Number>
  struct Evaluate {
    oracle::View a, b, c, first, last;

    ROWBENCH_ANYWHERE void operator()(std::int64_t i) const {
      const Number x = Number::load(a, i), y = Number::load(b, i), z = Number::load(c, i);
      (x + y * z).store(first, i);
      if (Outputs == 2) (x + y + z).store(last, i);
    }
  };

  /// Unfused, the product is rounded once before the sum; a + b + c has one inner sum, in any order.
  struct Errors {
    oracle::View a, b, c, first, last;
    double roundoff;

    ROWBENCH_ANYWHERE void operator()(std::int64_t i) const {
      const double x = std::fabs(a.real(i)), y = std::fabs(b.real(i)), z = std::fabs(c.real(i));
      first.set_real(i, roundoff * (y * z) + 2 * underflow_of(a.type));
      if (Outputs == 2) last.set_real(i, roundoff * (x + y + z) + 2 * underflow_of(a.type));
    }
  };

  /// b and c are scaled as factors of one term; but subnormals are summed exactly only with their like.
  static void draw(Oracle& oracle) {
    const Recipe& recipe = oracle.recipe();
    for (const int i : {0, 1, 2})
      oracle::draw_terms(oracle, oracle.input(i), oracle.rows(), recipe.random.fork(i),
                         {.factors = i == 0 || recipe.pattern == Pattern::subnormal ? 1 : 2,
                          .tilt = std::array{0, 1, -1}[i]});
  }
  static void answer(Oracle& oracle) {
    oracle::with_numbers_of(oracle.recipe().type, [&]<class Number>(Tag<Number>) {
      oracle::for_each_index(oracle.device(), oracle.rows().first_item, oracle.rows().last_item,
                             Evaluate<Number>{oracle.input(0), oracle.input(1), oracle.input(2),
                                              oracle.expected(0), oracle.expected(Outputs - 1)});
    });
  }
  static void bound(Oracle& oracle) {
    oracle::for_each_index(oracle.device(), oracle.rows().first_item, oracle.rows().last_item,
                           Errors{oracle.input(0), oracle.input(1), oracle.input(2), oracle.bounds(0),
                                  oracle.bounds(Outputs - 1), oracle.roundoff()});
  }
};

struct MultiplyAdd : OfThreeInputs<1> {
  static constexpr std::string_view name = "multiply_add";

  template <class T>
  static void reference(reference::Rows rows, const T* a, const T* b, const T* c, T* out) {
    reference::multiply_add(a, b, c, out, rows);
  }
};

struct MultiplyAddAndSum : OfThreeInputs<2> {
  static constexpr std::string_view name = "multiply_add_and_sum";

  template <class T>
  static void reference(reference::Rows rows, const T* a, const T* b, const T* c, T* out, T* sum) {
    reference::multiply_add_and_sum(a, b, c, out, sum, rows);
  }
};

struct Transform {
  static constexpr std::string_view name = "transform";
  using Variants = Types<MultiplyAdd, MultiplyAddAndSum>;
};

}  // namespace rowbench::suite::elementwise
