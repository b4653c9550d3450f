// The order in which a strip's items are combined: in leaves, under nodes of 32 children that are joined from
// left to right. So rounding errors grow with the logarithm of a row's length, and threads that share a row
// get the bits that one thread would. With leaves of 32 or 1024 items in order, this is the canonical order.
#pragma once

#include <host/operators.hpp>
#include <host/strips.hpp>

#include <vector>

namespace rowbench::host {
inline namespace ROWBENCH_ISA {

template <class Op, class Strip>
class Tree {
 public:
  using Total = typename Op::Total;
  using Totals = Slots<Strip, Total>;

  /// The totals of the earlier siblings of a node, and of each of its ancestors that has some.
  struct Earlier {
    const Totals& siblings;
    const Earlier* above;
  };

  /// Positions `first` up to `last`. A scan writes results only for a node that `is_final`.
  struct Node {
    std::int64_t first, last;
    const Earlier* earlier = nullptr;
    bool is_final = true;

    /// Makes a total within the node one from the row's start.
    ROWBENCH_INLINE Total completed(Total total, int slot) const {
      for (const Earlier* level = earlier; level != nullptr; level = level->above)
        total = Op::join(level->siblings[slot], total);
      return total;
    }
  };

  static constexpr std::int64_t radix = 32, leaf_size = !Strip::is_along ? radix
                                                        : IsInOrder<Op>  ? radix * radix
                                                                         : 128 * Strip::step;

  /// `leaf(node, totals)` works out the totals of a leaf, which is a whole row unless the operator
  /// `regroups`.
  template <class Leaf>
  ROWBENCH_INLINE static Totals fold(const Strip& strip, bool scans, const Leaf& leaf) {
    Totals totals;
    const Node root{0, strip.length, nullptr, scans};
    if (!Op::regroups || strip.length <= leaf_size) {
      leaf(root, totals);
    } else if constexpr (Op::regroups) {
      Tree(strip, leaf).fold(root, strip.is_shared, totals);
    }
    return totals;
  }

 private:
  Tree(const Strip& strip, Callback<const Node&, Totals&> leaf)
      : slots_(strip.slots), columns_(strip.columns), leaf_(leaf) {}

  [[gnu::noinline]] void fold(const Node& node, bool is_shared, Totals& totals) const {
    const std::int64_t length = node.last - node.first;
    if (length <= leaf_size) return leaf_(node, totals);
    std::int64_t size = leaf_size;
    while (size * radix < length) size *= radix;
    // Threads share nodes that are worth their start, and small enough to be read again from the cache.
    if (is_shared && size * columns_ <= 1 << 18 && length * columns_ > 1 << 16)
      return share(node, size, totals);

    fold(child(node, 0, size, node.earlier), is_shared, totals);
    const Earlier earlier{totals, node.earlier};
    for (std::int64_t first = size; first < length; first += size) {
      Totals own;
      fold(child(node, first, size, &earlier), is_shared, own);
      join(totals, own, totals);
    }
  }

  void share(const Node& node, std::int64_t size, Totals& totals) const {
    const std::int64_t length = node.last - node.first;
    struct Through : Totals {};  // The vector's code then belongs to this instruction set.
    std::vector<Through> through((length + size - 1) / size);
    for_each_range(
        length,
        [&](std::int64_t first, std::int64_t last) {
          fold({node.first + first, node.first + last, nullptr, false}, false, through[first / size]);
        },
        size);
    for (std::size_t i = 1; i < through.size(); ++i) join(through[i - 1], through[i], through[i]);
    totals = through.back();
    if (!node.is_final) return;
    for_each_range(
        length,
        [&](std::int64_t first, std::int64_t /*last*/) {
          const Earlier earlier{through[first == 0 ? 0 : first / size - 1], node.earlier};
          Totals own;
          fold(child(node, first, size, first == 0 ? node.earlier : &earlier), false, own);
        },
        size);
  }

  static Node child(const Node& node, std::int64_t first, std::int64_t size, const Earlier* earlier) {
    return {node.first + first, std::min(node.first + first + size, node.last), earlier, node.is_final};
  }

  void join(const Totals& earlier, const Totals& later, Totals& both) const {
    for (int slot = 0; slot < slots_; ++slot) both[slot] = Op::join(earlier[slot], later[slot]);
  }

  int slots_, columns_;
  Callback<const Node&, Totals&> leaf_;
};

}  // namespace ROWBENCH_ISA
}  // namespace rowbench::host
