#include "bench/run/machine/description.hpp"

#include <benchmark/benchmark.h>

#include <array>
#include <cmath>
#include <ctime>

#include "stamp.hpp"

namespace rowbench::suite {
namespace {

std::string now_in_utc() {
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%T+00:00", std::gmtime(&now));
  return text.data();
}

}  // namespace

BuildInfo describe_build() {
  BuildInfo build{ROWBENCH_VERSION, ROWBENCH_COMMIT, ROWBENCH_COMPILER, cub_version()};
  if (ROWBENCH_HAS_CUDA) build.architectures = ROWBENCH_ARCHITECTURES;
  return build;
}

Context describe_host(const std::string& executable) {
  const benchmark::CPUInfo& cpu = benchmark::CPUInfo::Get();
  Context context{.date = now_in_utc(),
                  .host_name = benchmark::SystemInfo::Get().name,
                  .executable = executable,
                  .num_cpus = cpu.num_cpus,
                  .mhz_per_cpu = static_cast<int>(std::lround(cpu.cycles_per_second / 1e6)),
                  .cpu_scaling_enabled = cpu.scaling == benchmark::CPUInfo::ENABLED,
                  .load_avg = cpu.load_avg};
  for (const auto& cache : cpu.caches)
    context.caches.push_back({cache.type, cache.level, cache.size, cache.num_sharing});
    // Of this program: Debian's Google Benchmark calls itself a debug build, and its code is never timed.
#ifdef NDEBUG
  context.library_build_type = "release";
#else
  context.library_build_type = "debug";
#endif
  return context;
}

}  // namespace rowbench::suite
