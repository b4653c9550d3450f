#pragma once

#include <rowbench/detail/core/values.cuh>

namespace rowbench::detail {

/// A segmented scan of one value from each thread, in order. CUB's block scan would give the operator
/// padding, and needs the carry before it can finish; this one takes the carry afterwards.
template <class T, class Op, int Threads>
class BlockPrefix {
 public:
  struct Shared {
    Words<T> warp_total[Threads / warp_size];
    bool warp_restarts[Threads / warp_size];
  };

  /// The first `active` threads have a value, which `restarts` if nothing before it is to be added to it.
  /// A block barrier.
  __device__ BlockPrefix(Shared& shared, T value, bool restarts, int active, Op op)
      : shared_(shared), op_(op), active_(active), lanes_before_(value) {
    const int lane = lane_index(), thread = threadIdx.x;
    if (thread - lane < active) {
      restarting_lanes_ = __ballot_sync(all_lanes, restarts && thread < active);
      const int reach =
          thread < active ? lane - highest_bit((restarting_lanes_ & all_lanes >> (31 - lane)) | 1) : 0;
#pragma unroll
      for (int distance = 1; distance < warp_size; distance *= 2) {
        const T earlier = detail::shuffle(value, lane - distance);
        if (distance <= reach) value = op(earlier, value);
      }
      lanes_before_ = detail::shuffle(value, lane - 1);
      if (thread == lesser(thread | (warp_size - 1), active - 1)) {
        shared.warp_total[warp_index()] = Words<T>::of(value);
        shared.warp_restarts[warp_index()] = restarting_lanes_ != 0;
      }
    }
    __syncthreads();
  }

  /// Of all active threads since the last restart. There must be one.
  __device__ T total() const { return through_warps({}, ceil_div(active_, warp_size)).value; }

  /// Whether any thread restarts.
  __device__ bool restarts() const {
    bool any = false;
#pragma unroll 1
    for (int warp = 0; warp < ceil_div(active_, warp_size); ++warp) any |= shared_.warp_restarts[warp];
    return any;
  }

  /// For an active thread: the total of `carry` and the threads before it, since the last restart among them.
  __device__ Partial<T> before(Partial<T> carry) const {
    const int lane = lane_index();
    if ((restarting_lanes_ & low_bits(lane)) != 0) return {lanes_before_, true};
    carry = through_warps(carry, warp_index());
    return lane == 0 ? carry : carry.then(lanes_before_, op_);
  }

 private:
  __device__ Partial<T> through_warps(Partial<T> sum, int warps) const {
#pragma unroll 1
    for (int warp = 0; warp < warps; ++warp) {
      if (shared_.warp_restarts[warp]) sum.present = false;
      sum = sum.then(shared_.warp_total[warp].value(), op_);
    }
    return sum;
  }

  Shared& shared_;
  Op op_;
  int active_;
  unsigned restarting_lanes_ = 0;
  T lanes_before_;
};

}  // namespace rowbench::detail
