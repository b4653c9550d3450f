// Searches for the first index from `low` to `high` at which `before` stops holding. None asks about `high`.
#pragma once

#include <rowbench/detail/core/basics.hpp>

namespace rowbench::detail {

struct Bisection {
  template <class Index, class Before>
  ROWBENCH_HOST_DEVICE Index operator()(Index low, Index high, Before before) const {
    return partition_point(low, high, before);
  }
};

/// A search of global memory costs a round trip for each step, so this one asks about 2^`width_bits` indices
/// at a time. `Team::count(ask)` says for how many members `ask(member)` holds.
template <class Team>
struct WideSearch {
  Team team;

#ifdef __CUDACC__
#pragma nv_exec_check_disable
#endif
  template <class Index, class Before>
  ROWBENCH_HOST_DEVICE Index operator()(Index low, Index high, Before before) const {
    while (low < high) {
      const Index stride = ((high - low) >> team.width_bits) + 1;
      low += stride * team.count([&](int member) {
        const Index probe = low + (member + 1) * stride - 1;
        return probe < high && before(probe);
      });
      high = lesser(high, low + stride - 1);
    }
    return low;
  }
};

/// Searches the multiples of `grain` first. Searches that go through the same few addresses share them in L2.
template <class Search>
struct CoarseFirst {
  Search search;
  int grain;

  template <class Before>
  ROWBENCH_HOST_DEVICE std::int64_t operator()(std::int64_t low, std::int64_t high, Before before) const {
    if (high - low > 4 * grain) {
      const std::int64_t next =
          grain * search(ceil_div<std::int64_t>(low, grain), ceil_div<std::int64_t>(high, grain),
                         [&](std::int64_t multiple) { return before(multiple * grain); });
      low = greater(low, next - grain + 1);
      high = lesser(high, next);
    }
    return search(low, high, before);
  }
};

#ifdef __CUDACC__
/// Neighbouring lanes of a warp, which must all make the same calls.
struct Lanes {
  int width_bits = 5;  ///< All of it, unless given.

  template <class Ask>
  __device__ int count(Ask ask) const {
    const int width = 1 << width_bits, member = threadIdx.x & (width - 1);
    const unsigned lanes = ~0U >> (warp_size - width) << (threadIdx.x % warp_size - member);
    return __popc(__ballot_sync(lanes, ask(member)) & lanes);
  }
};
#endif

}  // namespace rowbench::detail
