// The three ways in which merge_rows places a result.
#pragma once

#include <cuda/std/functional>

#include <rowbench/detail/merge/merge_kernel.cuh>
#include <rowbench/operators.cuh>

namespace rowbench::detail {

using CountTree = SpacedCarryTree<std::int64_t>;

/// Places a tile by counting heads: in the block, and then through the carry tree. Called by the whole block.
template <int Threads>
class HeadCounter {
 public:
  struct Shared {
    int warp_total[Threads / warp_size];
    CountTree::Shared tree;
  };

  /// A block barrier, after which all but `tile_begin` is known.
  __device__ HeadCounter(Shared& shared, const CountTree& tree, const MergeTile& tile,
                         const MergeSlice& slice)
      : shared_(shared), tree_(tree), link_(tile.link) {
    const int own = __popc(slice.heads);
    placement_.slice_begin = warp_sum_before(own);
    if (lane_index() == warp_size - 1) shared.warp_total[warp_index()] = placement_.slice_begin + own;
    __syncthreads();
#pragma unroll
    for (int warp = 0; warp < Threads / warp_size; ++warp) {
      if (warp < warp_index()) placement_.slice_begin += shared.warp_total[warp];
      placement_.count += shared.warp_total[warp];
    }
    tree.give(link_, [&] { return placement_.count; });
  }

  __device__ int slice_begin() const { return placement_.slice_begin; }

  __device__ OutputPlace place() const {
    const Partial<std::int64_t> carry = tree_.take(shared_.tree, link_, placement_.count, true, Plus{});
    return {carry.present ? carry.value : 0, placement_.slice_begin, placement_.count};
  }

 private:
  Shared& shared_;
  const CountTree& tree_;
  TileLink link_;
  OutputPlace placement_{};
};

/// Reads no values and writes no entries.
template <class IndexType>
struct CountingWriter {
  using Index = IndexType;
  using Tree = CountTree;
  static constexpr Columns order = Columns::repeating;
  static constexpr Tuning tuning = sparse_tuning;
  static constexpr int entry_bytes = sizeof(Index);
  static constexpr TileNeeds needs{tuning, entry_bytes, entry_bytes, entry_bytes};
  static constexpr TileShape shape = needs.shape_on(compiled_architecture);
  static constexpr int value_bytes = 0;
  using Counter = HeadCounter<shape.threads>;
  using Shared = typename Counter::Shared;
  struct NoValues {};

  __host__ __device__ std::int64_t capacity() const { return INT64_MAX; }
  __device__ NoValues load_values(std::byte*, const MergeTile&, Fingers<int>, Loads&) const { return {}; }

  __device__ OutputPlace write(Shared& shared, const Tree& tree, const MergeTile& tile,
                               const MergeSlice& slice, const Index*, const WindowPair<Index>&,
                               NoValues) const {
    return Counter(shared, tree, tile, slice).place();
  }
};

/// The functions that each operand's values go through.
template <class Left, class Right>
struct OperandFunctions {
  mutable Left left;
  mutable Right right;
};

using AsTheyAre = OperandFunctions<cuda::std::identity, cuda::std::identity>;

/// Which tuning a writer has.
enum class MergeKind { general, pairs, few_pairs };

/// What the writers of entries share.
template <class IndexType, class Value, class Op, class Functions, MergeKind Kind>
struct EntryWriter {
  using Index = IndexType;
  using Total = typename Accumulation<Op, Widened<Value>>::Total;
  static constexpr Tuning tuning = Kind == MergeKind::general ? sparse_tuning
                                   : Kind == MergeKind::pairs ? pair_tuning
                                                              : small_pair_tuning;
  static constexpr int entry_bytes = sizeof(Index) + sizeof(Value);
  static constexpr TileNeeds needs{tuning, greater(entry_bytes, 8), sizeof(Index), sizeof(Value)};
  static constexpr TileShape shape = needs.shape_on(compiled_architecture);
  static constexpr int value_bytes = WindowPair<Value>::bytes_for(shape.capacity());

  const Value* a_values;
  const Value* b_values;
  SparseBuffers<Index, Value> result;
  ClosedOp<Total, Op> op;
  Functions functions;

  __host__ __device__ std::int64_t capacity() const { return result.capacity; }

  /// Of the entry that a slice takes at step `j`.
  __device__ Total term(const Value& value, const MergeSlice& slice, int j) const {
    const Total wide = detail::convert<Total>(value);
    if constexpr (std::same_as<Functions, AsTheyAre>) {
      return wide;
    } else {
      return has_bit(slice.from_a, j) ? detail::convert<Total>(functions.left(wide))
                                      : detail::convert<Total>(functions.right(wide));
    }
  }

  __device__ WindowPair<Value> load_values(std::byte* memory, const MergeTile& tile, Fingers<int> ahead,
                                           Loads& loads) const {
    const WindowPair<Value> values(memory, a_values, b_values, tile);
    values.load(tile, ahead, loads);
    return values;
  }
};

/// For strictly increasing columns. The entries pass through registers back into shared memory, without
/// the gaps, while the tiles before are still counting theirs.
template <class Index, class Value, class Op, class Functions, MergeKind Kind>
struct PairWriter : EntryWriter<Index, Value, Op, Functions, Kind> {
  using Base = EntryWriter<Index, Value, Op, Functions, Kind>;
  using Total = typename Base::Total;
  using Tree = CountTree;
  using Counter = HeadCounter<Base::shape.threads>;
  using Shared = typename Counter::Shared;
  static constexpr Columns order = Columns::increasing;
  static constexpr int length = Base::shape.items_per_thread;

  __device__ OutputPlace write(Shared& shared, const Tree& tree, const MergeTile& tile,
                               const MergeSlice& slice, const Index* merged, const WindowPair<Index>& columns,
                               const WindowPair<Value>& values) const {
    const Counter counter(shared, tree, tile, slice);
    const Index* const own_columns =
        pack<Index>(slice, counter, columns.memory, [&](int j) { return merged[j]; });
    Words<Value> sums[length + 1];
    add_pairs(sums, slice, values);
    __syncthreads();
    const Value* const own_values =
        pack<Value>(slice, counter, values.memory, [&](int j) { return sums[j].value(); });
    const OutputPlace placement = counter.place();
    if (!tile.link.takes_carry()) __syncthreads();  // Waiting for a carry is a barrier too.
    store(own_columns, own_values, placement);
    return placement;
  }

  /// The value of each step, with that of the next if they share a column.
  __device__ void add_pairs(Words<Value>* sums, const MergeSlice& slice, const WindowPair<Value>& values)
      const requires std::same_as<Functions, AsTheyAre> {
    values.template replay<length + 1>(slice, [&](int j, const Value* value) {
      const Value later = *value;
      sums[j] = Words<Value>::of(later);
      if (j > 0 && has_bit(slice.joined, j - 1)) {
        const Total sum =
            this->op(detail::convert<Total>(sums[j - 1].value()), detail::convert<Total>(later));
        sums[j - 1] = Words<Value>::of(detail::convert<Value>(sum));
      }
    });
  }

  /// As that, but a function may see only real entries, and its result is rounded once.
  __device__ void add_pairs(Words<Value>* sums, const MergeSlice& slice,
                            const WindowPair<Value>& values) const {
    const unsigned needed = slice.heads | slice.joined << 1 | slice.joined;
    Total earlier = blank<Total>();
    values.template replay<length + 1>(slice, [&](int j, const Value* value) {
      if (!has_bit(needed, j)) return;
      const Total later = this->term(*value, slice, j);
      sums[j] = Words<Value>::of(detail::convert<Value>(later));
      if (j > 0 && has_bit(slice.joined, j - 1))
        sums[j - 1] = Words<Value>::of(detail::convert<Value>(this->op(earlier, later)));
      earlier = later;
    });
  }

  /// Puts `at(j)` for each head among the tile's entries, which it returns.
  template <class T, class At>
  __device__ static const T* pack(const MergeSlice& slice, const Counter& counter, std::byte* memory, At at) {
    T* const entries = reinterpret_cast<T*>(memory);
    int to = counter.slice_begin() * sizeof(T);
    const unsigned heads = opaque(slice.heads);
#pragma unroll
    for (int j = 0; j < length; ++j) {
      if (!has_bit(heads, j)) continue;
      *detail::bytes_past(entries, to) = at(j);
      to += sizeof(T);
    }
    return entries;
  }

  /// Each warp writes to whole lines of columns, wherever the tile's begin.
  __device__ void store(const Index* columns, const Value* values, const OutputPlace& placement) const {
    constexpr int threads = Base::shape.threads;
    const std::int64_t begin = lesser(placement.tile_begin, this->capacity());
    const auto count = static_cast<int>(
        opaque(static_cast<unsigned>(lesser<std::int64_t>(placement.count, this->capacity() - begin))));
    const int first = (threadIdx.x + threads -
                       detail::misalignment(this->result.columns + begin, image_alignment) / sizeof(Index)) %
                      threads;
    Index* const to_columns = this->result.columns + begin + first;
    Value* const to_values = this->result.values + begin + first;
#pragma unroll
    for (int i = 0; i < threads * length; i += threads) {
      const Index column = columns[first + i];
      const Value value = values[first + i];
      if (i < count - first) to_columns[i] = column;
      if (i < count - first) to_values[i] = value;
    }
  }
};

/// For repeating columns. One column's entries may span any number of threads and tiles, so their running
/// total travels with the count, and the thread that meets the next column writes it.
template <class Index, class Value, class Op, class Functions>
struct RepeatWriter : EntryWriter<Index, Value, Op, Functions, MergeKind::general> {
  using Base = EntryWriter<Index, Value, Op, Functions, MergeKind::general>;
  using Total = typename Base::Total;
  static constexpr Columns order = Columns::repeating;
  static constexpr int length = Base::shape.items_per_thread;

  /// A range of entries: its heads, and its total since the last of them.
  struct Carried {
    std::int64_t heads = 0;
    Partial<Total> tail;
  };

  struct Join {
    ClosedOp<Total, Op> op;

    __device__ Carried operator()(const Carried& a, const Carried& b) const {
      if (!b.tail.present) return a;
      return {a.heads + b.heads, b.heads > 0 ? b.tail : a.tail.then(b.tail.value, op)};
    }
  };

  using Tree = CarryTree<Carried>;
  using Prefix = BlockPrefix<Carried, Join, Base::shape.threads>;
  struct Shared {
    typename Prefix::Shared prefix;
    typename Tree::Shared tree;
  };

  __device__ OutputPlace write(Shared& shared, const Tree& tree, const MergeTile& tile,
                               const MergeSlice& slice, const Index* merged, const WindowPair<Index>&,
                               const WindowPair<Value>& values) const {
    const Join join{this->op};
    const auto fold = [&](Carried sum, auto at_head) {
      values.template replay<length>(slice, [&](int j, const Value* value) {
        if (!has_bit(slice.entries, j)) return;
        if (has_bit(slice.heads, j)) at_head(sum, j);
        sum = join(sum, {has_bit(slice.heads, j), {this->term(*value, slice, j), true}});
      });
      return sum;
    };
    const Prefix prefix(shared.prefix, fold({}, [](const Carried&, int) {}), false, Base::shape.threads,
                        join);
    const Carried own = prefix.total();
    tree.give(tile.link, [&] { return own; });
    const Partial<Carried> carry = tree.take(shared.tree, tile.link, own, true, join);
    const Carried before_tile = carry.present ? carry.value : Carried{},
                  before_slice = prefix.before({before_tile, true}).value;

    fold(before_slice, [&](const Carried& before, int j) {
      write_last_value(before);
      if (before.heads < this->capacity()) this->result.columns[before.heads] = merged[j];
    });
    if (threadIdx.x == 0 && !tile.link.gives_carry()) write_last_value(join(before_tile, own));
    return {before_tile.heads, static_cast<int>(before_slice.heads - before_tile.heads),
            static_cast<int>(own.heads)};
  }

  __device__ void write_last_value(const Carried& sum) const {
    if (sum.heads > 0 && sum.heads <= this->capacity())
      this->result.values[sum.heads - 1] = detail::convert<Value>(sum.tail.value);
  }
};

}  // namespace rowbench::detail
