// For a file of kernels that `rowbench check --kernel FILE` and `rowbench run --kernel FILE` judge. It is
// plain C, and its structures only ever grow at their ends. docs/kernels.md describes its use.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// Goes before each function that rowbench is to find:
///
///     int rowbench_PRIMITIVE_VARIANT_TYPE(const rowbench_call*)    returns 0 for success
///     size_t rowbench_scratch_bytes(const rowbench_call*)          optional; it is given no buffers
///     void rowbench_describe(rowbench_description*)                optional, but for a .so
#ifdef __cplusplus
#define ROWBENCH_KERNEL extern "C" __attribute__((visibility("default")))
#else
#define ROWBENCH_KERNEL __attribute__((visibility("default")))
#endif

/// How the items of one operand fall into rows. Ragged rows have `rows + 1` offsets, and regular ones none.
typedef struct rowbench_layout {
  int64_t items;
  int64_t columns;              ///< The length of every row, unless they are ragged.
  const int32_t* offsets;       ///< Where the buffers are. Null if there are `wide_offsets`.
  const int64_t* wide_offsets;  ///< Likewise: past 2^31 - 1 items, and to check that promise.
  const int64_t* host_offsets;  ///< In the host's memory.
} rowbench_layout;

/// One call. A GPU kernel may take it by value.
typedef struct rowbench_call {
  const void* inputs[8];
  void* outputs[8];
  int64_t rows;
  int64_t items, columns;       ///< Of the first operand.
  rowbench_layout operands[2];  ///< A sparse sum has both.
  struct CUstream_st* stream;   ///< A cudaStream_t, which all the work must be ordered on. Null on the CPU.
  void* scratch;                ///< Aligned to 256 bytes, and not cleared.

  /// For a file that takes other layouts than adjacent rows. Each row of those begins at
  /// `rowbench_row_start`, in the inputs and in the outputs that have an element for each item.
  int64_t inner;              ///< How far apart a row's items are: 1, unless the rows run along an axis.
  int64_t pitch;              ///< How far apart pitched rows begin, or 0.
  const uint8_t* head_flags;  ///< In place of offsets, or null: 1 for an item that begins a row, else 0.
  const int32_t* keys;        ///< Likewise: a row is a run of equal keys.

  /// Of a problem's axes, in the order of its shapes. The rows and columns above are its first input's.
  int64_t sizes[8];
} rowbench_call;

enum { ROWBENCH_CPU = 1, ROWBENCH_GPU = 2 };

/// What a file says of all its kernels. Each field starts as 0.
typedef struct rowbench_description {
  int processor;  ///< ROWBENCH_CPU or ROWBENCH_GPU, if not that of the file's language.

  /// Promises, each of which is checked.
  bool reproducible, capturable, no_padding, reentrant, in_place, any_alignment, wide_offsets, subnormals;

  /// The shapes that it takes. A limit on the rows' length also rules out ragged ones.
  bool regular_rows_only;
  int64_t shortest_row, longest_row, row_multiple;
  int64_t size_limit;  ///< The most rows, and the most items.
  /// The layouts that it takes besides adjacent rows.
  bool any_axis, pitched_rows, head_flags, keys;
  /// Promises about the order of float operations.
  bool batch_invariant, monotone, canonical;
} rowbench_description;

#ifdef __CUDACC__
#define ROWBENCH_HELPER static inline __host__ __device__
#else
#define ROWBENCH_HELPER static inline
#endif

/// The first item of a row, for a `row` up to `rows`, in which case it is the end of the last.
ROWBENCH_HELPER int64_t rowbench_layout_begin(const rowbench_layout* layout, int64_t row) {
#ifdef __CUDA_ARCH__
  if (layout->offsets) return layout->offsets[row];
  if (layout->wide_offsets) return layout->wide_offsets[row];
#else
  if (layout->host_offsets) return layout->host_offsets[row];
#endif
  return row * layout->columns;
}

/// As that, for the first operand.
ROWBENCH_HELPER int64_t rowbench_row_begin(const rowbench_call* call, int64_t row) {
  return rowbench_layout_begin(&call->operands[0], row);
}

/// Where a regular row begins in the buffers, in any layout.
ROWBENCH_HELPER int64_t rowbench_row_start(const rowbench_call* call, int64_t row) {
  if (call->pitch) return row * call->pitch;
  return row / call->inner * call->inner * call->columns + row % call->inner;
}

#undef ROWBENCH_HELPER
