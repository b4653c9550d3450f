// A primitive of your own: row softmax, with its reference, its error bound and a simple kernel.
#include <rowbench/suite.cuh>

using namespace rowbench;
using namespace rowbench::suite;

struct RowSoftmax {
  static constexpr std::string_view name = "rows";
  using ValueTypes = Types<float>;

  static Variant describe() {
    return {.outputs = {{"out"}},
            .example = Example{{{"2+1", {{3, 3, -7}}}}, {{0.5, 0.5, 1}}},
            .exact_on_whole = false,
            .has_special_values = false};
  }

  /// Random values within 10 of zero, and whole numbers up to 30,000, where a plain exp overflows.
  static void draw(Oracle& oracle) { oracle::draw_extremes(oracle, Trend::rising, 10); }

  template <class T>
  static void reference(reference::Rows rows, const T* in, T* out) {
    for (std::int64_t row = rows.first; row < rows.last; ++row) {
      const std::int64_t begin = rows.begin(row), end = rows.end(row);
      double largest = -INFINITY, sum = 0;
      for (std::int64_t i = begin; i < end; ++i) largest = std::fmax(largest, in[i]);
      for (std::int64_t i = begin; i < end; ++i) sum += std::exp(in[i] - largest);
      for (std::int64_t i = begin; i < end; ++i) out[i] = static_cast<T>(std::exp(in[i] - largest) / sum);
    }
  }

  /// Relative: the sum's roundings, and 40 each for the item's exp and those in the sum, whose arguments of
  /// up to 20 are rounded. Results under 2^-126 may underflow.
  template <class T>
  static void bound(reference::Rows rows, const T* in, T* bounds) {
    reference(rows, in, bounds);
    for (std::int64_t row = rows.first; row < rows.last; ++row) {
      const double relative = unit_roundoff<T> * (roundings(rows.end(row) - rows.begin(row)) + 80);
      for (std::int64_t i = rows.begin(row); i < rows.end(row); ++i)
        bounds[i] = bounds[i] * relative + 0x1p-126;
    }
  }
};

struct Softmax {
  static constexpr std::string_view name = "softmax";
  using Variants = Types<RowSoftmax>;
};

template <class T, class Op>
__device__ T across_warp(T value, Op op) {
  for (int mask = 16; mask > 0; mask /= 2) value = op(value, __shfl_xor_sync(~0U, value, mask));
  return value;
}

/// One warp for each row. The sum is a double, because a lane adds up to millions of terms in turn.
__global__ void warp_softmax(const float* in, float* out, Rows rows) {
  const std::int64_t first = rows.begin(blockIdx.x) + threadIdx.x, end = rows.begin(blockIdx.x + 1);
  float largest = -INFINITY;
  for (std::int64_t i = first; i < end; i += 32) largest = fmaxf(largest, in[i]);
  largest = across_warp(largest, [](float a, float b) { return fmaxf(a, b); });
  double sum = 0;
  for (std::int64_t i = first; i < end; i += 32) sum += expf(in[i] - largest);
  const float total = across_warp(sum, [](double a, double b) { return a + b; });
  for (std::int64_t i = first; i < end; i += 32) out[i] = expf(in[i] - largest) / total;
}

int main(int argc, char** argv) {
  Catalog catalog = Catalog::built_in();
  catalog.add(declare<Softmax>({.headline_shapes = {"65536x1000"}}));
  provide_direct<RowSoftmax>(
      implement<Softmax>(catalog,
                         {.name = "warp", .promises = {.reproducible = true}, .size_limit = INT32_MAX}),
      Types<float>{}, [](const Arguments& a, Stream stream, const float* in, float* out) {
        if (a.rows().count() > 0) warp_softmax<<<a.rows().count(), 32, 0, stream>>>(in, out, device_rows(a));
      });
  return run_program(argc, argv, catalog);
}
