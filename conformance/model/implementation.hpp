// The type-erased interface behind which every implementation is compiled. It needs no CUDA header.
#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <baselines/call.hpp>

#include "conformance/model/definition.hpp"
#include "conformance/model/row_layout.hpp"

namespace rowbench::suite {

using baselines::Call;
using baselines::Stream;

/// One operand's rows.
struct RowsArgument {
  RowLayout layout;  ///< In host memory.
  const void* offsets =
      nullptr;  ///< In the implementation's memory; null for regular rows. They count vectors.
  Type offset_type = Type::i32;
};

/// One call's buffers, in the memory of the processor that the implementation runs on.
struct Arguments {
  std::vector<RowsArgument> operands;
  std::vector<const void*> inputs;  ///< The arrays of all operands, in order.
  std::vector<void*> outputs;
  std::string modifier;  ///< The shape's.
  /// Gives poisoned, guarded memory, aligned to 256 bytes, that lives as long as the buffers do.
  std::function<void*(std::size_t bytes)> allocate;
  Stream stream = nullptr;      ///< For work done while preparing.
  bool pooled_scratch = false;  ///< Asks an implementation that can find its own scratch to do so.
  Layout layout;                ///< Adjacent, unless the implementation has `layouts`.
  const void* marks = nullptr;  ///< The layout's flags or keys, in place of the offsets.

  // Of a problem.
  std::vector<std::int64_t> sizes;
  std::shared_ptr<const Signature> signature;
  /// For a launch that makes its own outputs, to say where they are. They are copied untimed, and must last.
  std::function<void(std::span<const void* const>)> hand_in;

  const RowLayout& rows(std::size_t operand = 0) const { return operands[operand].layout; }
  /// The same call, seen from one operand.
  Arguments of_operand(std::size_t operand) const {
    Arguments result = *this;
    result.operands = {operands[operand]};
    return result;
  }

  template <class T>
  const T* input(std::size_t index = 0) const {
    return static_cast<const T*>(inputs[index]);
  }
  template <class T>
  T* output(std::size_t index = 0) const {
    return static_cast<T*>(outputs[index]);
  }
  template <class T>
  T* scratch(std::size_t count) const {
    return static_cast<T*>(allocate(count * sizeof(T)));
  }
};

using Prepare = std::function<Call(const Arguments&)>;

enum class Processor { gpu, cpu };

/// In the order in which results are listed.
enum class Role { tuned, user, peer, host, looped, reference };

/// What an implementation claims beyond right answers. Each claim is checked. A peer is also tried for the
/// first three, `batch_invariant` and `monotone` without claiming them, and anyone for `subnormals` and
/// `reusable`. What it lacks is reported as a finding.
struct Promises {
  bool reproducible = false;     ///< The same bits on every launch.
  bool capturable = false;       ///< Can be captured in a CUDA graph, and replayed on new inputs.
  bool no_padding = false;       ///< The operator sees only real items and their partial results.
  bool reentrant = false;        ///< Several host threads may launch it at once, each on its own stream.
  bool in_place = false;         ///< Outputs may be the inputs, where the variant allows it.
  bool any_alignment = false;    ///< Pointers need only be aligned to their elements.
  bool wide_offsets = false;     ///< Takes 64-bit offsets as well as 32-bit ones.
  bool subnormals = false;       ///< Does not flush them to zero.
  bool reusable = false;         ///< Once prepared, it is right on any values.
  bool batch_invariant = false;  ///< A row's results have the same bits in any batch and layout.
  bool monotone = false;   ///< A running sum of non-negative floats never decreases, nor changes at a zero.
  bool canonical = false;  ///< Its results have the bits of the canonical order.
};

/// All promises except batch_invariant, monotone and canonical.
inline constexpr Promises usual_promises{true, true, true, true, true, true, true, true, true};
inline constexpr Promises host_promises{.reproducible = true, .subnormals = true, .reusable = true};

struct Implementation {
  std::string name;
  Role role = Role::user;
  Processor processor = Processor::gpu;
  Promises promises;
  /// The most rows, and the most items, that it takes.
  std::int64_t size_limit = std::numeric_limits<std::int64_t>::max();
  /// Optional: which shapes it takes.
  std::function<bool(const Shape&)> takes;
  std::map<std::pair<std::string, Type>, Prepare> calls;
  /// Its `finish` is left out of its time. Only for a built-in one, whose `finish` does none of the work.
  bool has_free_finish = false;
  std::string file;  ///< The one that `--kernel` took it from, if any.
  Layouts layouts;
  bool is_timed_only_if_named = false;
  std::map<std::pair<std::string, Type>, Layouts> own_layouts;  ///< Of the calls that do not have `layouts`.
  bool is_interpreted = false;  ///< A call takes the host so long that it needs a longer head start on a GPU.
  std::string library;          ///< What `file` was compiled to, if it was.
  std::function<void()> load;   ///< Optional: what it would otherwise do slowly in its first call.

  bool has_layout(Layout::Kind kind, const std::string& variant, Type type) const {
    const auto own = own_layouts.find({variant, type});
    return kind == Layout::Kind::adjacent ||
           std::ranges::count(own != own_layouts.end() ? own->second : layouts, kind) > 0;
  }

  /// Offers `variant` for each of `types`, through `prepare(Tag<T>{}, arguments)`, which returns a Call.
  template <class TypeList, class PrepareTyped>
  void provide(const std::string& variant, TypeList types, PrepareTyped prepare) {
    types.for_each([&](auto tag) {
      calls[{variant, type_of(tag)}] = [=](const Arguments& arguments) -> Call {
        return prepare(tag, arguments);
      };
    });
  }

  /// As `provide`, for a function `run(Tag<T>{}, arguments, stream)` that needs no preparation.
  template <class TypeList, class Run>
  void provide_direct(const std::string& variant, TypeList types, Run run) {
    provide(variant, types, [run = std::move(run)](auto tag, const Arguments& arguments) {
      return Call{.launch = [=, &arguments](Stream stream) { run(tag, arguments, stream); },
                  .is_direct = true};
    });
  }
};

}  // namespace rowbench::suite
