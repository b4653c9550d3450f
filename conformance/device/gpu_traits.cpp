#include "conformance/device/gpu_traits.hpp"

#include <algorithm>

#include <rowbench/detail/core/architectures.hpp>

namespace rowbench::suite {

bool GpuTraits::is_mig_instance() const { return name.find(" MIG ") != std::string::npos; }

std::string GpuTraits::uuid_prefix() const { return is_mig_instance() ? "MIG" : "GPU"; }

std::optional<double> GpuTraits::theoretical_bandwidth() const {
  // An instance has only a share of the bus, and a GPU that shares the host's memory may report no clock.
  if (is_mig_instance() || memory_kilohertz <= 0 || bus_bits <= 0) return std::nullopt;
  constexpr int gb10 = 121;  // It reports the rate of transfers as its clock.
  const int transfers_per_cycle = architecture == gb10 ? 1 : 2;
  return 1e3 * memory_kilohertz * transfers_per_cycle * bus_bits / 8;
}

std::int64_t GpuTraits::usable_bytes(std::int64_t free, const HostMemory& host) const {
  // There CUDA counts the page cache as used, and the CPU's cases need the other half.
  return shares_host_memory ? std::min(host.limit, host.available) / 2 : free;
}

bool GpuTraits::suits_tiles_of(int code_architecture) const {
  return detail::room_on(code_architecture).shared_kib == detail::room_on(architecture).shared_kib;
}

}  // namespace rowbench::suite
