#include "python/native/operation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <numeric>

#include "conformance/model/catalog.hpp"
#include "conformance/model/names.hpp"
#include "python/native/offset_check.hpp"
#include "reference/host/parallel.hpp"

namespace rowbench::suite::python {
namespace {

using Counts = std::vector<std::int64_t>;

template <class... Values>
void require(bool holds, fmt::format_string<const Values&...> complaint, const Values&... values) {
  if (!holds) throw std::invalid_argument(fmt::format(complaint, values...));
}

std::int64_t product_of(std::span<const std::int64_t> counts) {
  return std::accumulate(counts.begin(), counts.end(), std::int64_t{1}, std::multiplies{});
}

bool is_contiguous(const Borrowed& array) {
  std::int64_t step = 1;
  for (std::size_t axis = array.shape.size(); axis-- > 0; step *= array.shape[axis]) {
    if (array.shape[axis] > 1 && array.strides[axis] != step) return array.count() == 0;
  }
  return true;
}

void require_array(std::string_view name, const Borrowed& array, Type type,
                   std::span<const std::int64_t> shape, int gpu) {
  const auto device = [](int number) { return number < 0 ? "the CPU" : fmt::format("GPU {}", number); };
  if (array.type != type)
    throw WrongType(
        fmt::format("{} has the type {}, and must have {}", name, name_of(array.type), name_of(type)));
  if (array.gpu != gpu)
    throw std::invalid_argument(
        fmt::format("{} is on {}, and must be on {}", name, device(array.gpu), device(gpu)));
  require(std::ranges::equal(array.shape, shape), "{} has the shape {}, and must have {}", name, array.shape,
          shape);
  require(is_contiguous(array), "{} has the strides {}, and must be contiguous in C order", name,
          array.strides);
  require(reinterpret_cast<std::uintptr_t>(array.data) % size_of(type) == 0, "{} is not aligned to its type",
          name);
}

bool overlap(const Borrowed& one, const Borrowed& other) {
  const auto begin = [](const Borrowed& array) { return reinterpret_cast<std::uintptr_t>(array.data); };
  const auto end = [&](const Borrowed& array) { return begin(array) + array.count() * size_of(array.type); };
  return std::max(begin(one), begin(other)) < std::min(end(one), end(other));
}

/// Offsets on a GPU are checked there, since to look at them would be to wait for it.
RowsArgument ragged_rows(const Borrowed& offsets, const Borrowed& items) {
  require(items.shape.size() == 1, "an input with offsets must have one axis, not the shape {}", items.shape);
  require(offsets.shape.size() == 1 && offsets.count() > 0,
          "offsets has the shape {}, and must have one element for each row and one more", offsets.shape);
  require_array("offsets", offsets, offsets.type == Type::i32 ? Type::i32 : Type::i64, offsets.shape,
                items.gpu);
  require(offsets.count() > 1 || items.count() == 0, "offsets has no row, and must run from 0 to {}",
          items.count());
  if (offsets.gpu >= 0)
    return {RowLayout::ragged_elsewhere(offsets.count() - 1, items.count()), offsets.data, offsets.type};

  const auto widened = [&](const auto* first) { return Counts(first, first + offsets.count()); };
  const Counts values = offsets.type == Type::i32 ? widened(static_cast<const std::int32_t*>(offsets.data))
                                                  : widened(static_cast<const std::int64_t*>(offsets.data));
  require(values.front() == 0 && values.back() == items.count(),
          "offsets runs from {} to {}, and must run from 0 to {}", values.front(), values.back(),
          items.count());
  const auto fall = std::ranges::is_sorted_until(values);
  require(fall == values.end(), "offsets decreases at element {}", fall - values.begin());
  return {RowLayout(values), offsets.data, offsets.type};
}

const Catalog& built_in() {
  static const Catalog catalog = Catalog::built_in();
  return catalog;
}

/// Null if the build lacks it.
const Implementation* implementation_for(const Operation& operation, bool on_gpu) {
  const std::string_view name = on_gpu ? (operation.canonical ? "canonical" : "tuned")
                                       : (operation.canonical ? "host_canonical" : "host");
  const auto& all = built_in().primitive(operation.primitive).implementations;
  const auto found = std::ranges::find(all, name, &Implementation::name);
  return found != all.end() ? &*found : nullptr;
}

/// `host` takes repeats, but has no status in which to report unsorted columns.
bool has_sorted_columns(const Arguments& arguments) {
  std::atomic<bool> is_sorted = true;
  for (const std::size_t operand : {0, 1}) {
    const auto* columns = arguments.input<std::int32_t>(2 * operand);
    host::for_each_row(arguments.rows(operand).all(),
                       [&](std::int64_t, std::int64_t begin, std::int64_t end) {
                         if (!std::is_sorted(columns + begin, columns + end)) is_sorted = false;
                       });
  }
  return is_sorted;
}

/// Turns an operation into the arguments of a call, or throws.
class Binder {
 public:
  Binder(const Operation& operation, const Primitive& primitive)
      : operation_(operation),
        primitive_(primitive),
        variant_(primitive.variant(operation.variant)),
        type_(operation.inputs.at(variant_.inputs.size() - 1).type),
        gpu_(operation.inputs.front().gpu) {}

  Arguments arguments() const {
    Arguments all{.modifier = operation_.repeats ? "repeats" : ""};
    for (int operand = 0; operand < primitive_.operand_count; ++operand) add_operand(all);
    for (const Output& output : variant_.outputs) add_output(all, output);
    return all;
  }

  const Prepare& call_for(const Layout& layout) const {
    const auto lacks = [&](const std::string& what) {
      return Unsupported(fmt::format("{}/{} has no {}{} kernel{}", primitive_.name, variant_.name,
                                     operation_.canonical ? "canonical " : "", gpu_ < 0 ? "CPU" : "GPU",
                                     what));
    };
    const Implementation* found = implementation_for(operation_, gpu_ >= 0);
    if (found == nullptr) throw lacks(" in this build");
    const auto has = [&](Type type) { return found->has_layout(layout.kind, variant_.name, type); };
    if (const auto call = found->calls.find({variant_.name, type_}); call != found->calls.end() && has(type_))
      return call->second;

    std::vector<std::string_view> types;
    for (const auto& [key, call] : found->calls) {
      if (key.first == variant_.name && has(key.second)) types.push_back(name_of(key.second));
    }
    const char* const where = layout.kind == Layout::Kind::adjacent ? "" : " along that axis";
    if (types.empty()) throw lacks(where);
    throw WrongType(
        lacks(fmt::format("{} for {}; it has {}", where, name_of(type_), fmt::join(types, ", "))).what());
  }

 private:
  void add_operand(Arguments& all) const {
    const Borrowed& first = operation_.inputs.at(all.inputs.size());
    for (const std::optional<Type>& own : variant_.inputs) {
      const Borrowed& input = operation_.inputs.at(all.inputs.size());
      require_array(own ? "an array of columns" : "an input", input, own.value_or(type_), first.shape, gpu_);
      all.inputs.push_back(input.data);
    }
    require(first.count() <= primitive_.item_limit, "an input has {} items, and may have {}", first.count(),
            primitive_.item_limit);
    if (!operation_.offsets.empty()) {
      all.operands.push_back(ragged_rows(operation_.offsets.at(all.operands.size()), first));
      require(all.operands.back().layout.count() == all.rows().count(), "the operands have {} and {} rows",
              all.rows().count(), all.operands.back().layout.count());
      return;
    }
    require(operation_.axis < first.shape.size(), "the shape {} has no axis {}", first.shape,
            operation_.axis);
    const std::int64_t outer = product_of(first.shape.first(operation_.axis)),
                       inner = product_of(first.shape.subspan(operation_.axis + 1));
    if (inner > 1) all.layout = {.kind = Layout::Kind::axis, .inner = inner};
    all.operands.push_back({RowLayout(outer * inner, first.shape[operation_.axis])});
  }

  Counts shape_of(const Output& output, const Arguments& all) const {
    Counts shape(operation_.inputs.front().shape.begin(), operation_.inputs.front().shape.end());
    if (output.extent == Output::Extent::items) return shape;
    if (operation_.offsets.empty()) {
      shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(operation_.axis));
      return shape;
    }
    std::int64_t items = 0;
    for (const RowsArgument& operand : all.operands) items += operand.layout.items();
    return {output.count(all.rows().count(), items)};
  }

  void add_output(Arguments& all, const Output& output) const {
    const std::size_t index = all.outputs.size();
    const Borrowed& array = operation_.outputs.at(index);
    require_array("out", array, output.type.value_or(type_), shape_of(output, all), gpu_);
    for (const std::vector<Borrowed>* others :
         {&operation_.inputs, &operation_.offsets, &operation_.outputs}) {
      for (const Borrowed& other : *others) {
        const bool is_in_place =
            variant_.in_place && &other == &operation_.inputs.at(index) && other.data == array.data;
        require(&other == &array || is_in_place || !overlap(array, other), "out overlaps another argument");
      }
    }
    all.outputs.push_back(array.data);
  }

  const Operation& operation_;
  const Primitive& primitive_;
  const Variant& variant_;
  Type type_;
  int gpu_;
};

}  // namespace

std::int64_t Borrowed::count() const { return product_of(shape); }

bool has_kernel(const Operation& operation, std::string_view type, bool on_gpu, Layout::Kind layout) {
  const Implementation* implementation = implementation_for(operation, on_gpu);
  return implementation != nullptr && std::ranges::any_of(implementation->calls, [&](const auto& call) {
           const auto& [variant, own_type] = call.first;
           return variant == operation.variant && name_of(own_type) == type &&
                  implementation->has_layout(layout, variant, own_type);
         });
}

std::function<bool(Stream)> prepare(const Operation& operation, std::function<void*(std::size_t)> allocate) {
  const Binder binder(operation, built_in().primitive(operation.primitive));
  const auto arguments = std::make_shared<Arguments>(binder.arguments());
  arguments->allocate = std::move(allocate);
  const bool on_gpu = operation.inputs.front().gpu >= 0, is_sparse = operation.primitive == "sparse_sum";
  // The call refers to the arguments.
  return [=, call = binder.call_for(arguments->layout)(*arguments)](Stream stream) {
    if constexpr (ROWBENCH_HAS_CUDA) {
      for (const RowsArgument& rows : arguments->operands) {
        if (on_gpu && rows.offsets != nullptr) assert_offsets_on_gpu(rows, stream);
      }
    }
    if (is_sparse && !on_gpu && !has_sorted_columns(*arguments)) return false;
    call.launch(stream);
    try {
      if (call.finish) call.finish(stream);
    } catch (const UnsortedColumns&) {
      return false;
    }
    return true;
  };
}

}  // namespace rowbench::suite::python
