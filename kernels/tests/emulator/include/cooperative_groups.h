#pragma once

#include "../scheduler.hpp"

namespace cooperative_groups {

struct grid_group {
  using arrival_token = unsigned;
  static arrival_token barrier_arrive() { return rowbench::emulator::arrive_at_grid_barrier(); }
  static void barrier_wait(arrival_token arrival) { rowbench::emulator::await_grid_barrier(arrival); }
};

inline grid_group this_grid() { return {}; }

}  // namespace cooperative_groups
