#pragma once

#include "conformance/primitives/descriptor.hpp"
#include "conformance/primitives/normalize/answers.hpp"
#include "conformance/verify/inputs.hpp"
#include "reference/normalize.hpp"

namespace rowbench::suite::normalizing {

template <Kind Which>
struct Normalization : FloatPeers {
  using ValueTypes = Types<float, reference::BFloat16>;
  static constexpr bool reads_every_item = true;

  static Variant with_example(Example::Part given, std::vector<double> answer) {
    return {.outputs = {{"out"}},
            .example = Example{{std::move(given)}, {std::move(answer)}},
            .in_place = true,
            .exact_on_whole = Which == Kind::softmax_backward};
  }
  static void answer(Oracle& oracle) { write_answers(oracle, Which); }
  static void bound(Oracle& oracle) { write_bounds(oracle, Which); }
};

template <bool Logarithms>
struct Shares : Normalization<Logarithms ? Kind::log_softmax : Kind::softmax> {
  static constexpr std::string_view name = Logarithms ? "log_softmax" : "softmax";
  static constexpr auto patterns = oracle::all_extreme_patterns;
  static Variant describe() {
    return Shares::with_example({"1+0+2", {{7, 3, -HUGE_VAL}}}, Logarithms
                                                                    ? std::vector<double>{0, 0, -HUGE_VAL}
                                                                    : std::vector<double>{1, 1, 0});
  }

  template <class T>
  static void reference(reference::Rows rows, const T* in, T* out) {
    reference::softmax<Logarithms>(in, out, rows);
  }
  static void draw(Oracle& oracle) { oracle::draw_extremes(oracle, Trend::rising, logit_scale); }
};

using Softmax = Shares<false>;
using LogSoftmax = Shares<true>;

inline constexpr std::array product_patterns{Pattern::zeros, Pattern::ends,     Pattern::scaled,
                                             Pattern::mixed, Pattern::composed, Pattern::lone};

struct Rms : Normalization<Kind::rms> {
  static constexpr std::string_view name = "rms";
  static constexpr auto patterns = product_patterns;
  static Variant describe() { return with_example({"1+4", {{-4096, 0, 8192, 0, 0}}}, {-1, 0, 2, 0, 0}); }

  template <class T>
  static void reference(reference::Rows rows, const T* in, T* out) {
    reference::rms_norm(in, out, rows);
  }
  static void draw(Oracle& oracle) { oracle::draw_summands(oracle, 1, {.factors = 2}); }
};

struct SoftmaxBackward : Normalization<Kind::softmax_backward> {
  static constexpr std::string_view name = "softmax_backward";
  static constexpr auto patterns = product_patterns;
  static Variant describe() { return with_example({"1x2", {{0.25, 0.75}, {4, 8}}}, {-0.75, 0.75}); }

  template <class T>
  static void reference(reference::Rows rows, const T* y, const T* of_y, T* out) {
    reference::softmax_backward(y, of_y, out, rows);
  }
  /// A softmax gives no infinity, on which the result would depend on whether it is multiplied out.
  static void draw(Oracle& oracle) {
    oracle::draw_summands(oracle, 1, {.factors = 3, .specials = oracle::Specials::nans});
    oracle::draw_terms(oracle, oracle.input(1), oracle.rows(), oracle.recipe().random.fork(1),
                       {.factors = 3});
  }
};

struct Normalize {
  static constexpr std::string_view name = "normalize";
  using Variants = Types<Softmax, LogSoftmax, Rms, SoftmaxBackward>;
};

}  // namespace rowbench::suite::normalizing
