#include <cub/device/device_reduce.cuh>

#include <bit>

#include "bench/run/timing/ceilings.hpp"
#include "conformance/device/cuda.cuh"
#include "conformance/device/gpu_traits.hpp"

namespace rowbench::suite {
namespace {

constexpr int threads = 256;

__global__ void fill_with_noise(float* values) {
  const unsigned i = blockIdx.x * threads + threadIdx.x;
  unsigned bits = (i ^ i >> 15) * 0x85ebca6b;
  bits = (bits ^ bits >> 13) * 0xc2b2ae35;
  values[i] = static_cast<int>(bits ^ bits >> 16) * 0x1p-31F;
}

__global__ void plain_copy(const uint4* from, uint4* to) {
  const unsigned i = blockIdx.x * threads + threadIdx.x;
  to[i] = from[i];
}

/// A source full of noise, and a target, in whole blocks of `plain_copy`.
struct Arrays {
  static constexpr std::int64_t block_bytes = threads * sizeof(uint4);

  Arrays(Device& device, std::int64_t least_bytes)
      : gpu(device), bytes((least_bytes + block_bytes - 1) / block_bytes * block_bytes) {
    fill_with_noise<<<bytes / sizeof(float) / threads, threads, 0, gpu.stream()>>>(from<float>());
  }

  template <class T>
  T* from() const {
    return reinterpret_cast<T*>(source.get());
  }
  template <class T>
  T* to() const {
    return reinterpret_cast<T*>(target.get());
  }

  Device& gpu;
  std::int64_t bytes;
  std::shared_ptr<std::byte> source = gpu.allocate(bytes), target = gpu.allocate(bytes);
};

double copy_rate(const Arrays& arrays, bool is_warm = false) {
  const cudaStream_t stream = arrays.gpu.stream();
  const double by_driver = measure_rate(
      "memcpy", arrays.gpu, 2 * arrays.bytes,
      [&] {
        require(cudaMemcpyAsync(arrays.to<void>(), arrays.from<void>(), arrays.bytes,
                                cudaMemcpyDeviceToDevice, stream));
      },
      is_warm);
  const double by_kernel = measure_rate(
      "copy", arrays.gpu, 2 * arrays.bytes,
      [&] {
        plain_copy<<<arrays.bytes / arrays.block_bytes, threads, 0, stream>>>(arrays.from<uint4>(),
                                                                              arrays.to<uint4>());
      },
      is_warm);
  return std::max(by_driver, by_kernel);
}

double sum_rate(const Arrays& arrays, bool is_warm = false) {
  const auto count = static_cast<int>(arrays.bytes / sizeof(float));
  return measure_rate(
      "read", arrays.gpu, arrays.bytes,
      [&] {
        std::size_t scratch_bytes = arrays.bytes / 2;
        require(cub::DeviceReduce::Sum(arrays.to<float>() + count / 2, scratch_bytes, arrays.from<float>(),
                                       arrays.to<float>(), count, arrays.gpu.stream()));
      },
      is_warm);
}

}  // namespace

double measure_gpu_copy(Device& gpu, std::int64_t moved_bytes) {
  return copy_rate({gpu, moved_bytes / 2 + 1});
}

double measure_gpu_read(Device& gpu, std::int64_t bytes) { return sum_rate({gpu, bytes}); }

Profile profile_gpu(Device& gpu) {
  Profile profile{gpu.cache_bytes(), {{"copy"}, {"read"}}};
  for (std::int64_t bytes = 4096; bytes <= std::min<std::int64_t>(1 << 30, gpu.capacity() / 4);
       bytes *= bytes < 1 << 20 ? 4 : 2) {
    const Arrays arrays(gpu, bytes);
    const auto moved = static_cast<double>(bytes);
    for (const bool is_warm : {false, true}) {
      if (is_warm && bytes > 2 * gpu.cache_bytes()) continue;
      profile.curves[0].points.push_back({2 * moved, 2e9 * moved / copy_rate(arrays, is_warm), is_warm});
      profile.curves[1].points.push_back({moved, 1e9 * moved / sum_rate(arrays, is_warm), is_warm});
    }
  }
  return profile;
}

Ceilings measure_gpu_ceilings(Device& gpu) {
  const Arrays arrays(gpu,
                      std::bit_floor<std::uint64_t>(std::min<std::int64_t>(1 << 30, gpu.capacity() / 4)));
  int index = 0;
  require(cudaGetDevice(&index), "asking for the GPU");
  const double copy = copy_rate(arrays);
  return {.copy = copy,
          .read = std::max(copy, sum_rate(arrays)),
          .theoretical = traits_of_gpu(index).theoretical_bandwidth()};
}

}  // namespace rowbench::suite
