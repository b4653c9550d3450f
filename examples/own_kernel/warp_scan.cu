#include <rowbench/suite.cuh>

using namespace rowbench::suite;

/// One warp for each row.
template <class T>
__global__ void warp_scan(const T* in, T* out, rowbench::Rows rows) {
  const std::int64_t row = blockIdx.x, end = rows.begin(row + 1);
  T carry = 0;
  for (std::int64_t first = rows.begin(row); first < end; first += 32) {
    const std::int64_t i = first + threadIdx.x;
    T sum = i < end ? in[i] : 0;
    for (int distance = 1; distance < 32; distance *= 2) {
      const T earlier = __shfl_up_sync(~0U, sum, distance);
      if (threadIdx.x >= distance) sum += earlier;
    }
    if (i < end) out[i] = carry + sum;
    carry += __shfl_sync(~0U, sum, 31);
  }
}

void add_warp_scan(Catalog& catalog) {
  provide_direct<scan::InclusiveSum>(
      implement<scan::Scan>(catalog, {.name = "warp_scan",
                                      .promises = {.reproducible = true, .capturable = true},
                                      .size_limit = INT32_MAX}),
      Types<float, double>{}, []<class T>(const Arguments& a, Stream stream, const T* in, T* out) {
        if (a.rows().count() > 0) warp_scan<<<a.rows().count(), 32, 0, stream>>>(in, out, device_rows(a));
      });
}
