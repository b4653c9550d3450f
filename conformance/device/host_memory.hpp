#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>

namespace rowbench::suite {

/// In bytes.
struct HostMemory {
  std::int64_t limit;      ///< The machine's, or the least limit of this process's cgroup and its ancestors.
  std::int64_t available;  ///< Of the machine's, counting caches that can be dropped.

  /// From /proc and /sys under `root`.
  static HostMemory read(const std::filesystem::path& root = "/");
};

/// What this process has set aside for a GPU that shares the host's memory.
inline std::atomic<std::int64_t> host_bytes_for_gpu = 0;

}  // namespace rowbench::suite
