// What a report says of where it was made.
#pragma once

#include "bench/report/report.hpp"

namespace rowbench::suite {

BuildInfo describe_build();

Context describe_host(const std::string& executable);

/// Of the GPU that this process has opened. Only in a build with CUDA, as are those below.
DeviceInfo describe_gpu();
int count_sms();
/// That for which the code that it runs was compiled, as 90 for sm_90.
int code_architecture();
/// As nvidia-smi prints it. This does not open the GPU.
std::string uuid_of_gpu(int index);

std::string cub_version();

}  // namespace rowbench::suite
