#pragma once

#include <baselines/call.cuh>

namespace rowbench::baselines {

struct Site;

/// CSR + CSR with 32-bit offsets and columns, into buffers that hold both operands' entries.
template <class T, class Arguments = Site>
struct SparseTask {
  struct Operand {
    Arguments call;  ///< As this operand sees it.
    const int* columns;
    const T* values;
  };

  Operand a, b;
  int* offsets;
  int* columns;
  T* values;

  int items() const { return item_count(a.call) + item_count(b.call); }
};

}  // namespace rowbench::baselines
