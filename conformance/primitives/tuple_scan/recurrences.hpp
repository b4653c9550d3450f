#pragma once

#include "conformance/primitives/tuple_scan/variants.hpp"
#include "reference/recurrence.hpp"

namespace rowbench::suite::tuple_scan {

/// As InclusiveAffineSoa, with h alone.
struct Recurrence : FloatPeers {
  static constexpr std::string_view name = "recurrence";
  static constexpr auto patterns = oracle::recurrence_patterns;
  using ValueTypes = CommonFloats::With<reference::Half>;
  static Variant describe() {
    Variant variant = InclusiveAffineSoa::describe();
    variant.outputs.erase(variant.outputs.begin());
    variant.example->outputs.erase(variant.example->outputs.begin());
    return variant;
  }

  template <class T>
  static void reference(reference::Rows rows, const T* a, const T* b, T* h) {
    reference::recurrence(a, b, h, rows);
  }

  static void draw(Oracle& oracle) { InclusiveAffineSoa::draw(oracle); }
  static void answer(auto& oracle) {
    oracle::fold_rows(oracle, InclusiveAffineSoa::Compose<oracle::Wide>{
                                  oracle.input(0), oracle.input(1), {}, oracle.expected()});
  }
  static void bound(auto& oracle) {
    oracle::fold_rows(oracle, InclusiveAffineSoa::Errors{
                                  oracle.input(0), oracle.input(1), {}, oracle.bounds(), oracle.roundoff()});
  }
};

/// From a, h and the gradient of h. Any values serve for h.
struct RecurrenceBackward : FloatPeers {
  static constexpr std::string_view name = "recurrence_backward";
  static constexpr auto patterns = oracle::recurrence_patterns;
  using ValueTypes = Types<float, reference::BFloat16>;
  static Variant describe() {
    return {.outputs = {{"of_a"}, {"of_b"}},
            .example = Example{{{"1x3", {{2, 3, 1}, {1, 7, 9}, {1, 2, 4}}}}, {{0, 6, 28}, {19, 6, 4}}},
            .has_special_values = false,
            .from_row_end = true};
  }

  template <class T>
  static void reference(reference::Rows rows, const T* a, const T* h, const T* of_h, T* of_a, T* of_b) {
    reference::recurrence_backward(a, h, of_h, of_a, of_b, rows);
  }

  /// An exclusive fold of the mirrored rows, which gives what the later steps pass back.
  struct PassBack {
    using Compose = InclusiveAffineSoa::Compose<oracle::Wide>;
    using Errors = InclusiveAffineSoa::Errors;
    struct State {
      Compose::State value;
      Errors::State errors;
    };
    oracle::View a, h, of_h, of_a, of_b;
    oracle::View edge;  ///< The h that lies past the chunk.
    bool writes_bounds;

    ROWBENCH_ANYWHERE State item(const oracle::Place& place) const {
      const oracle::Wide factor{a.real(place.item)}, term = factor * oracle::Wide{of_h.real(place.item)};
      return {{factor, term}, {1, std::fabs(factor.high), std::fabs(term.high), std::fabs(term.high)}};
    }
    ROWBENCH_ANYWHERE static State join(const State& earlier, const State& later) {
      return {Compose::join(earlier.value, later.value), Errors::join(earlier.errors, later.errors)};
    }
    ROWBENCH_ANYWHERE void write(const oracle::Place& place, const State& later) const {
      const double own = of_h.real(place.item), roundoff = unit_roundoff_of(a.type),
                   state = place.ends_row()          ? 0
                           : place.item + 1 < h.last ? h.real(place.item + 1)
                                                     : edge.real(edge.first);
      const oracle::Wide total = later.value.b + oracle::Wide{own};
      const double bound =
          roundoff * later.errors.weighted_by_age +
          roundoff * roundings(place.column() + 1) * (later.errors.magnitude + std::fabs(own)) +
          2 * (later.errors.steps + 1) * underflow_of(a.type);
      of_b.set_real(place.item, writes_bounds ? bound : total.high);
      of_a.set_real(place.item, place.ends_row() ? 0
                                : writes_bounds  ? bound * std::fabs(state) + underflow_of(a.type)
                                                 : (total * oracle::Wide{state}).high);
    }
  };

  static void draw(auto& oracle) {
    const Recipe& recipe = oracle.recipe();
    const Random random = recipe.random.fork("states");
    if (info_of(recipe.pattern).is_exact) {
      oracle::write_formula(oracle.device(), oracle.input(1), WholeValues(recipe.type, random, 1, 1));
    } else {
      oracle::write_formula(oracle.device(), oracle.input(1), RandomValues{random});
    }
    oracle.mirror();
    InclusiveAffineSoa::draw(oracle, 2);
    oracle.mirror();
  }
  static void answer(auto& oracle) { pass_back(oracle, false); }
  static void bound(auto& oracle) { pass_back(oracle, true); }

  static void pass_back(auto& oracle, bool writes_bounds) {
    const std::int64_t first = oracle.rows().first_item;
    const Oracle before = first > 0 ? oracle.drawn(first - 1, first) : oracle;
    oracle.mirror();
    const auto output = [&](int i) { return writes_bounds ? oracle.bounds(i) : oracle.expected(i); };
    oracle::fold_rows(oracle,
                      PassBack{oracle.input(0), oracle.input(1), oracle.input(2), output(0), output(1),
                               before.input(1), writes_bounds},
                      oracle::Prefix::exclusive);
    oracle.mirror();
  }
};

struct TupleScan {
  static constexpr std::string_view name = "tuple_scan";
  using Variants = Types<InclusiveSumSoa, InclusiveSumAos, ExclusiveSumSoa, ExclusiveSumAos,
                         InclusiveAffineSoa, ReverseAffineSoa, Recurrence, RecurrenceBackward>;
};

}  // namespace rowbench::suite::tuple_scan
