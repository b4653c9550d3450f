// What a report says of where it was made.
#pragma once

#include "bench/report/report.hpp"

namespace rowbench::suite {

BuildInfo describe_build();

Context describe_host(const std::string& executable);

/// The GPU that this process has opened.
struct OpenedGpu {
  DeviceInfo info;
  int sms = 0;
  int architecture = 0;  ///< That for which the code that it runs was compiled, as 90 for sm_90.
  ROWBENCH_FIELDS(info, sms, architecture)
};

/// These two throw GpuError, as they always do in a build without CUDA.
OpenedGpu describe_opened_gpu();
/// Of the GPUs that CUDA sees, usable or not, as nvidia-smi prints them. It opens none.
std::vector<std::string> gpu_uuids();

/// Empty without CUDA.
std::string cub_version();

}  // namespace rowbench::suite
