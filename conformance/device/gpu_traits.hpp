// What follows from a GPU's properties, where some models need a rule of their own.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "conformance/device/host_memory.hpp"

namespace rowbench::suite {

/// As CUDA reports them.
struct GpuTraits {
  std::string name;
  int architecture = 0;  ///< 121 for compute capability 12.1.
  int memory_kilohertz = 0;
  int bus_bits = 0;
  bool shares_host_memory = false;

  bool is_mig_instance() const;
  /// As nvidia-smi and NVML have it.
  std::string uuid_prefix() const;
  /// In bytes per second, if it can be known.
  std::optional<double> theoretical_bandwidth() const;
  /// The memory that cases may use, given what CUDA calls free.
  std::int64_t usable_bytes(std::int64_t free, const HostMemory& host) const;
  /// Whether code compiled for that architecture has tiles that are sized for this GPU's shared memory.
  bool suits_tiles_of(int code_architecture) const;
};

/// Only in a build with CUDA. It does not open the GPU.
GpuTraits traits_of_gpu(int index);

}  // namespace rowbench::suite
