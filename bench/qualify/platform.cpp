#include "bench/qualify/platform.hpp"

#include <cstring>

#include "bench/qualify/load/planted.hpp"
#include "bench/run/machine/description.hpp"
#include "bench/run/timing/ceilings.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite {
namespace {

class CudaPlatform final : public Platform {
 public:
  std::vector<std::string> uuids() const override { return gpu_uuids(); }

  Gpu open(int index, std::optional<load::HardwareFault> fault) const override {
    std::unique_ptr<load::Rig> rig = load::open_gpu_rig(index, fault);
    const OpenedGpu opened = describe_opened_gpu();
    return {opened.info, opened.sms, std::move(rig)};
  }

  Ceilings measure_ceilings(Device& gpu) const override { return measure_gpu_ceilings(gpu); }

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
