// The rates that cases are measured against, in bytes per second. They are timed as the cases are.
#pragma once

#include "bench/report/report.hpp"
#include "conformance/device/device.hpp"

namespace rowbench::suite {

/// memcpy on all cores.
double measure_cpu_copy();

/// Sets `copy`, `read` and `theoretical`.
Ceilings measure_gpu_ceilings(Device& gpu);

/// Of a copy that reads and writes so many bytes in all.
double measure_gpu_copy(Device& gpu, std::int64_t moved_bytes);
double measure_gpu_read(Device& gpu, std::int64_t bytes);

/// With the curves of a copy and of a read.
Profile profile_gpu(Device& gpu);

/// The median rate of `work`, which moves `bytes` on `device`.
double measure_rate(const std::string& name, Device& device, std::int64_t bytes,
                    const std::function<void()>& work, bool is_warm = false);

}  // namespace rowbench::suite
