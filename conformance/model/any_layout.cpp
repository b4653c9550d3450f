#include "conformance/model/any_layout.hpp"

#include <host/parallel.hpp>

#include <cstring>

namespace rowbench::suite {
namespace {

using Extent = Output::Extent;

/// What one element of each of a call's buffers takes.
struct Buffers {
  struct Result {
    Extent extent;
    std::int64_t bytes;
  };
  std::vector<std::int64_t> input_bytes;
  std::vector<Result> outputs;
};

/// A block has this many items, or else so many rows that along an axis it uses whole cache lines.
constexpr std::int64_t block_items = 1 << 14, least_block_rows = 16;

template <class Work>
void for_each_block(std::int64_t count, std::int64_t length, Threads threads, Work work) {
  if (threads == Threads::all) return host::for_each_range(count, work, length);
  for (std::int64_t first = 0; first < count; first += length) work(first, std::min(first + length, count));
}

/// Rows `first` up to `last` of a strided layout, which have one length, as an array of adjacent ones.
class Block {
 public:
  Block(const Arguments& call, std::int64_t first, std::int64_t last)
      : columns_(call.rows().end(first) - call.rows().begin(first)), inner_(call.layout.inner) {
    for (std::int64_t row = first; row < last; ++row)
      starts_.push_back(call.layout.start_of(row, call.rows().all()));
  }

  RowLayout rows() const { return {std::ssize(starts_), columns_}; }

  void gather(std::byte* adjacent, const void* strided, std::int64_t bytes) const {
    for_each_run(bytes, [=](std::int64_t here, std::int64_t there, auto size) {
      std::memcpy(adjacent + here, static_cast<const std::byte*>(strided) + there, size);
    });
  }
  void scatter(const std::byte* adjacent, void* strided, std::int64_t bytes) const {
    for_each_run(bytes, [=](std::int64_t here, std::int64_t there, auto size) {
      std::memcpy(static_cast<std::byte*>(strided) + there, adjacent + here, size);
    });
  }

 private:
  /// Calls `copy(offset in the block, offset in the buffer, size)` in the buffer's order.
  template <class Copy>
  void for_each_run(std::int64_t bytes, Copy copy) const {
    const std::int64_t rows = std::ssize(starts_);
    const auto each_item = [&](auto size) {
      for (std::int64_t column = 0; column < columns_; ++column) {
        for (std::int64_t row = 0; row < rows; ++row)
          copy((row * columns_ + column) * size, (starts_[row] + column * inner_) * size, size);
      }
    };
    if (inner_ > 1) return bytes == 4 ? each_item(std::integral_constant<int, 4>{}) : each_item(bytes);
    for (std::int64_t row = 0; row < rows && columns_ > 0; ++row)
      copy(row * columns_ * bytes, starts_[row] * bytes, columns_ * bytes);
  }

  std::int64_t columns_, inner_;
  std::vector<std::int64_t> starts_;
};

void run_on_block(const RowFunction& function, const Buffers& buffers, const Arguments& call,
                  std::int64_t first, std::int64_t last) {
  const Block block(call, first, last);
  std::vector<std::shared_ptr<std::byte>> memory;
  const auto allocate = [&](std::int64_t bytes) {
    return memory.emplace_back(allocate_host(block.rows().items() * bytes)).get();
  };
  Arguments adjacent{.operands = {{block.rows()}}, .modifier = call.modifier};
  for (std::size_t i = 0; i < call.inputs.size(); ++i) {
    std::byte* copy = allocate(buffers.input_bytes[i]);
    block.gather(copy, call.inputs[i], buffers.input_bytes[i]);
    adjacent.inputs.push_back(copy);
  }
  for (std::size_t i = 0; i < call.outputs.size(); ++i) {
    const auto [extent, bytes] = buffers.outputs[i];
    adjacent.outputs.push_back(extent == Extent::items ? allocate(bytes)
                                                       : call.output<std::byte>(i) +
                                                             (extent == Extent::rows ? first * bytes : 0));
  }
  function(adjacent, adjacent.rows().all());
  for (std::size_t i = 0; i < call.outputs.size(); ++i) {
    if (buffers.outputs[i].extent == Extent::items)
      block.scatter(adjacent.output<std::byte>(i), call.outputs[i], buffers.outputs[i].bytes);
  }
}

/// On the rows that begin at items `first` up to `last`.
void run_on_segments(const RowFunction& function, const Arguments& call, std::int64_t first,
                     std::int64_t last) {
  const auto* flags = static_cast<const std::uint8_t*>(call.marks);
  const auto* keys = static_cast<const std::int32_t*>(call.marks);
  const auto begins_row = [=, has_flags = call.layout.kind == Layout::Kind::flags](std::int64_t i) {
    return i == 0 || (has_flags ? flags[i] != 0 : keys[i] != keys[i - 1]);
  };
  std::vector<std::int64_t> offsets;
  for (std::int64_t i = first; i < last; ++i) {
    if (begins_row(i)) offsets.push_back(i);
  }
  if (offsets.empty()) return;
  for (const std::int64_t items = call.rows().items(); last < items && !begins_row(last);) ++last;
  offsets.push_back(last);
  function(call, {0, std::ssize(offsets) - 1, 0, offsets.data()});
}

void run(const RowFunction& function, const Buffers& buffers, const Arguments& call, Threads threads) {
  const RowLayout& rows = call.rows();
  if (call.layout.is_marked()) {
    for_each_block(rows.items(), block_items, threads, [&](std::int64_t first, std::int64_t last) {
      run_on_segments(function, call, first, last);
    });
  } else if (call.layout.is_strided()) {
    const std::int64_t length = rows.items() / std::max<std::int64_t>(rows.count(), 1),
                       block_rows = std::max(block_items / (length + 1), least_block_rows);
    for_each_block(rows.count(), block_rows, threads, [&](std::int64_t first, std::int64_t last) {
      const std::int64_t inner = call.layout.inner;
      for (std::int64_t end = 0; first < last; first = end) {
        end = rows.ragged() ? std::min(first - first % inner + inner, last) : last;
        run_on_block(function, buffers, call, first, end);
      }
    });
  } else {
    function(call, rows.all());
  }
}

}  // namespace

Prepare on_any_layout(RowFunction function, const Variant& variant, Type type, Threads threads) {
  Buffers buffers;
  for (const std::optional<Type>& input : variant.inputs)
    buffers.input_bytes.push_back(size_of(input.value_or(type)));
  for (const Output& output : variant.outputs)
    buffers.outputs.push_back({output.extent, output.fields * size_of(output.type.value_or(type))});
  return [function = std::move(function), buffers, threads](const Arguments& call) {
    return Call{
        .launch = [function, buffers, threads, &call](Stream) { run(function, buffers, call, threads); },
        .is_direct = true};
  };
}

}  // namespace rowbench::suite
