// The declaration of a primitive: all that the harness knows about it.
#pragma once

#include <deque>
#include <optional>

#include "conformance/model/implementation.hpp"
#include "conformance/model/problem.hpp"
#include "reference/scan.hpp"

namespace rowbench::suite {

struct Output {
  enum class Extent {
    items,         ///< One element for each input item.
    rows,          ///< One for each row.
    offsets,       ///< One for each row, and one more: where the rows of the `entries` outputs begin.
    entries,       ///< Room for all operands' items, of which the `offsets` output says how many are used.
    padding_flag,  ///< One i32 that starts at 0, and is set by an operator that sees padding.
  };

  std::string name;
  Extent extent = Extent::items;
  std::optional<Type> type;  ///< The workload's, unless given.
  int fields = 1;            ///< Values in each element: 2 for an array of pairs.

  std::int64_t count(std::int64_t rows, std::int64_t items) const;
};

/// A small problem with a known answer, which holds in every type.
struct Example {
  struct Part {
    std::string shape;
    std::vector<std::vector<double>> arrays;
  };
  std::vector<Part> operands;
  std::vector<std::vector<double>> outputs;
};

/// What a trial's inputs are drawn from.
struct Recipe {
  Type type;
  Pattern pattern;
  Random random;
  std::string modifier;
  Random structure = random;  ///< For what may be prepared on: the same in all of a case's trials.
};

class Oracle;

/// A variant's functions that work on a chunk of a trial, on either processor.
struct OracleSteps {
  using Step = void (*)(Oracle&);
  /// Without an `answer` only the reference gives one.
  Step draw = nullptr, answer = nullptr, bound = nullptr;
};

/// What the canonical order combines: one input, the products of the first and the last, pairs of inputs, or
/// the steps of a recurrence.
enum class CanonicalTerms { items, products, pairs, steps };

/// Computes part of the rows, on the CPU.
using RowFunction = std::function<void(const Arguments&, reference::Rows)>;

struct Variant {
  std::string name;
  /// The type of each array of one operand; the workload's, unless given.
  std::vector<std::optional<Type>> inputs{std::nullopt};
  std::vector<Output> outputs;
  OracleSteps oracle;
  std::optional<Example> example;
  bool in_place = false;           ///< Output n may be input n.
  bool exact_on_whole = true;      ///< Whole numbers give exact results in any grouping.
  bool has_special_values = true;  ///< Any NaNs and infinities give the same results in any grouping.
  /// The specification, for each of the variant's types. A problem has only the types.
  std::map<Type, RowFunction> reference;
  /// Writes, in place of each float output, the bound on its error, unless the oracle does.
  std::map<Type, RowFunction> error_bound;
  std::vector<Pattern> more_patterns;           ///< The others that its `draw` knows.
  bool reads_every_item = false;                ///< No right implementation can leave an input unread.
  bool from_row_end = false;                    ///< A result depends on the items after it.
  std::optional<reference::Scan> running_sums;  ///< If each output, or field, is such a sum of one input.
  bool widens_integers = false;  ///< Whether `apply` takes a file's narrow integers as 64-bit ones.
  std::optional<CanonicalTerms> canonical_terms;  ///< If it has a canonical order.
  std::map<Type, RowFunction> canonical;          ///< The results in that order.

  bool has_padding_flag() const {
    return !outputs.empty() && outputs.back().extent == Output::Extent::padding_flag;
  }

  /// Without one, results must be equal.
  bool has_bound(Type type) const {
    return error_bound.contains(type) || (oracle.bound != nullptr && is_float(type));
  }

  /// Of one item of an operand, over all its arrays.
  std::int64_t input_bytes(Type type) const {
    std::int64_t bytes = 0;
    for (const std::optional<Type>& input : inputs) bytes += size_of(input.value_or(type));
    return bytes;
  }
};

/// Which row lengths the sweep gives a primitive.
enum class SweptLengths { all, some, none };

/// The measured rate that a primitive is compared with.
enum class Ceiling { copy, read };

struct Primitive {
  std::string name;
  Ceiling ceiling = Ceiling::copy;
  std::deque<Variant> variants;
  std::deque<Implementation> implementations;

  int operand_count = 1;
  bool reads_offsets = true;     ///< Whether the least bytes moved include ragged rows' offsets.
  bool independent_rows = true;  ///< Whether the reference can compute any part of the rows alone.
  /// The most items of a shape that the primitive's buffers can describe.
  std::int64_t item_limit = std::numeric_limits<std::int64_t>::max();
  /// Optional: turns the rows of a shape into those of each operand.
  std::function<std::vector<RowLayout>(const RowLayout&, const Shape&, Random)> lay_out;
  std::vector<std::string> modifiers;  ///< Those that its shapes may carry.

  std::string headline_variant;
  std::vector<std::string> headline_shapes;
  std::vector<std::string> more_timed_shapes;    ///< For the standard suite.
  std::vector<std::string> more_checked_shapes;  ///< Beyond those that every primitive is checked on.

  SweptLengths swept_lengths = SweptLengths::all;
  std::vector<std::string> huge_shapes;  ///< For the full suite, without the modifier.
  /// Those that its shapes may have. They suit one operand with independent rows; flags and keys suit only
  /// outputs of extent `items`.
  Layouts layouts;
  /// The variant and the shape of each workload of the suite `layouts`.
  std::vector<std::pair<std::string, std::string>> layout_workloads;
  std::vector<std::string> fused_workloads;      ///< Of that suite, each as `variant/type/shape`.
  std::shared_ptr<const Definition> definition;  ///< If it is a user's problem.

  static Primitive of(Definition problem);
  /// Throws InputError.
  Shape shape_named(std::string_view text) const {
    return definition ? definition->shape_named(text) : Shape::parse(text, modifiers);
  }

  /// Throws InputError if there is no such variant.
  const Variant& variant(std::string_view variant_name) const;
  /// Adds an implementation, to which variants are then provided. Throws InputError if its name is taken.
  Implementation& implement(Implementation implementation);
};

}  // namespace rowbench::suite
