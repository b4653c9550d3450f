#include "conformance/device/host_memory.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

namespace rowbench::suite {
namespace {

namespace fs = std::filesystem;

/// Slurm sets a job's limit several levels above its tasks' cgroups. A file that says "max" sets none.
std::int64_t least_limit(fs::path folder, const fs::path& group, const char* file, std::int64_t bytes) {
  const auto look = [&] {
    if (std::int64_t limit = 0; std::ifstream(folder / file) >> limit) bytes = std::min(bytes, limit);
  };
  look();
  for (const fs::path& level : group.relative_path()) {
    folder /= level;
    look();
  }
  return bytes;
}

/// Each line of the list is "number:controllers:path". Version 2 names no controllers.
fs::path own_group(const fs::path& list, const std::string& controllers) {
  std::ifstream file(list);
  for (std::string line; std::getline(file, line);) {
    const std::string rest = line.substr(line.find(':') + 1);
    if (rest.starts_with(controllers + ':')) return rest.substr(controllers.size() + 1);
  }
  return {};
}

}  // namespace

HostMemory HostMemory::read(const fs::path& root) {
  const std::int64_t total = std::int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  const fs::path list = root / "proc/self/cgroup", groups = root / "sys/fs/cgroup";
  HostMemory memory{least_limit(groups, own_group(list, ""), "memory.max", total), total};
  memory.limit =
      least_limit(groups / "memory", own_group(list, "memory"), "memory.limit_in_bytes", memory.limit);
  std::ifstream file(root / "proc/meminfo");
  for (std::string word; file >> word;) {
    if (std::int64_t kib = 0; word == "MemAvailable:" && file >> kib) memory.available = kib << 10;
  }
  return memory;
}

}  // namespace rowbench::suite
