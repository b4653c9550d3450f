#pragma once

#include "bench/qualify/load/planted.hpp"
#include "bench/report/report.hpp"

namespace rowbench::suite {

/// The machine's GPUs, as `qualify` reaches them. It is used in worker processes only, and throws GpuError.
class Platform {
 public:
  struct Gpu {
    DeviceInfo info;
    int sms;
    std::unique_ptr<load::Rig> rig;
  };
  /// In bytes per second.
  struct Transfers {
    double to_gpu, to_host;
  };

  virtual ~Platform() = default;
  /// In the order of their numbers. It opens none of them, so it works on one whose memory is full.
  virtual std::vector<std::string> uuids() const = 0;
  virtual Gpu open(int index, std::optional<load::HardwareFault> fault) const = 0;
  virtual Ceilings measure_ceilings(Device& gpu) const = 0;
  /// From and to pinned memory. Throws WrongResult if the bytes do not come back as they went.
  virtual Transfers measure_transfers(Device& gpu) const = 0;
};

/// Those that CUDA sees.
const Platform& cuda_platform();

}  // namespace rowbench::suite
