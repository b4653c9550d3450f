#include "bench/qualify/platform.hpp"

#include <cstring>

#include "bench/machine/description.hpp"
#include "bench/machine/gpu_count.hpp"
#include "bench/timing/ceilings.hpp"
#include "conformance/errors.hpp"
#include "conformance/stress/gpu_rig.hpp"

namespace rowbench::suite {
namespace {

GpuError no_cuda() { return GpuError{"this program was built without CUDA"}; }

class CudaPlatform final : public Platform {
 public:
  std::vector<std::string> uuids() const override {
    std::vector<std::string> all;
    if constexpr (ROWBENCH_HAS_CUDA) {
      for (int gpu = 0, count = count_gpus(); gpu < count; ++gpu) all.push_back(uuid_of_gpu(gpu));
      return all;
    }
    throw no_cuda();
  }

  Gpu open([[maybe_unused]] int index,
           [[maybe_unused]] std::optional<stress::PlantedFault> fault) const override {
    if constexpr (ROWBENCH_HAS_CUDA) {
      std::unique_ptr<stress::Rig> rig = stress::open_gpu_rig(index, fault);
      return {describe_gpu(), count_sms(), std::move(rig)};
    }
    throw no_cuda();
  }

  Ceilings measure_ceilings([[maybe_unused]] Device& gpu) const override {
    if constexpr (ROWBENCH_HAS_CUDA) return measure_gpu_ceilings(gpu);
    throw no_cuda();
  }

  Transfers measure_transfers(Device& gpu) const override {
    constexpr std::size_t bytes = 64 << 20;
    const std::shared_ptr<std::byte> sent = gpu.allocate_pinned(bytes), returned = gpu.allocate_pinned(bytes),
                                     there = gpu.allocate(bytes);
    const Random noise(1);
    for (std::size_t i = 0; i < bytes / 8; ++i)
      reinterpret_cast<std::uint64_t*>(sent.get())[i] = noise.bits(i);
    const Transfers rates{measure_rate("to_gpu", gpu, bytes,
                                       [&] {
                                         gpu.copy(there.get(), {sent.get(), bytes});
                                       }),
                          measure_rate("to_host", gpu, bytes, [&] {
                            gpu.copy(returned.get(), {there.get(), bytes});
                          })};
    if (std::memcmp(sent.get(), returned.get(), bytes) != 0)
      throw WrongResult("data that went to the GPU and back were changed on the way");
    return rates;
  }
};

}  // namespace

const Platform& cuda_platform() {
  static const CudaPlatform platform;
  return platform;
}

}  // namespace rowbench::suite
