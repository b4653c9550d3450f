// A user's problem: an operation on named axes, whose answers come from a reference outside this process.
#pragma once

#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "conformance/model/shape.hpp"
#include "conformance/model/type.hpp"

namespace rowbench::suite {

/// A contiguous array in C order.
struct Tensor {
  std::string name;
  std::string dtype;  ///< The name of a Type, or "bool", "i8" or "u8".
  std::vector<std::int64_t> shape;

  Type type() const;
  std::int64_t count() const;
  std::int64_t bytes() const { return count() * size_of(type()); }
  /// "[3, 7]"
  std::string position_of(std::int64_t element) const;
};

std::int64_t bytes_of(const std::vector<Tensor>& tensors);

/// The arrays of one workload. Each output has an array of error bounds.
struct Signature {
  std::vector<Tensor> inputs, outputs, bounds;
  std::vector<std::size_t> never_negative;  ///< Those of a file's own inputs that the reference needs so.
};

/// One request to a problem's reference.
struct Question {
  enum class Asks {
    signature,
    own_inputs,  ///< Fills the inputs as the problem's file does.
    answers,     ///< Writes them, with bounds from the reference's own error.
    probes,      ///< Widens the bounds by how far the answers move when the inputs are rounded.
    drift,       ///< Widens them for a long chain of roundings.
    truncated,   ///< Writes 16-bit answers rounded toward zero. For a bound each has 0 if it is exact, 1 if
                 ///< that is the nearest too, and else 2.
  };

  Asks asks;
  std::string variant;
  Type type;
  Shape shape;
  int gpu;  ///< Its number, or -1 for the CPU.
  /// The names of shared memory: one block of inputs, and one of answers and then bounds. Each array begins
  /// at a multiple of `alignment`.
  std::string inputs, answers;
  std::uint64_t seed = 0;
  bool holds_special_values = false;  ///< An answer that is not finite is held to, and not left out.
  bool repeats = false;               ///< The reference must give the same answers twice.
  int probes = 0;
  double growth = 0;  ///< Of the bounds, for `drift`.

  static constexpr std::int64_t alignment = 256;
};

struct Reply {
  Signature signature;
  std::int64_t left_out = 0;  ///< How many of the answers are.
};

struct Definition {
  struct Input {
    static constexpr double no_limit = std::numeric_limits<double>::max();

    std::string name;
    std::string dtype;              ///< Empty for the workload's type.
    std::vector<std::string> axes;  ///< Names, or fixed sizes.
    double low = -no_limit, high = no_limit;
    std::string high_axis;  ///< If given, its size is `high`.
    bool finite = false;
  };

  std::string name, file;
  std::vector<Input> inputs;
  std::vector<std::string> axes, shapes, types;
  bool backward = false;
  bool has_own_inputs = false;  ///< Its file draws them, in its one shape.
  bool is_for_numpy = false;    ///< Its reference runs on the CPU, wherever the kernel does.
  /// Has the reference load, and does not wait for that.
  std::function<void()> start;
  /// Throws Skip if the reference has no room or does not take an undeclared shape, and otherwise
  /// UnfitProblem.
  std::function<Reply(const Question&)> ask;

  /// From a size for each axis, as in "8192x4096". Its rows are those of the first input. Throws InputError.
  Shape shape_named(std::string_view text) const;
  std::int64_t size_of_axis(const std::string& axis, const Shape& shape) const;
  std::vector<Tensor> inputs_of(const Shape& shape, Type type) const;
};

/// "3x5"
std::string name_of_sizes(const std::vector<std::int64_t>& sizes);

}  // namespace rowbench::suite
