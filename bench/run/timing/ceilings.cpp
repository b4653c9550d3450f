#include "bench/run/timing/ceilings.hpp"

#include <benchmark/benchmark.h>

#include "bench/run/timing/sampler.hpp"
#include "bench/util/statistics.hpp"

namespace rowbench::suite {
namespace {

/// Four times the largest level of cache, over all cores, within bounds.
std::int64_t bytes_beyond_the_caches() {
  const benchmark::CPUInfo& cpu = benchmark::CPUInfo::Get();
  std::int64_t bytes = 128 << 20;
  for (const auto& cache : cpu.caches) {
    const int copies = std::max(cpu.num_cpus / std::max(cache.num_sharing, 1), 1);
    bytes = std::max(bytes, std::int64_t{4} * cache.size * copies);
  }
  return std::min<std::int64_t>(bytes, 1 << 30);
}

}  // namespace

double measure_rate(const std::string& name, Device& device, std::int64_t bytes,
                    const std::function<void()>& work, bool is_warm) {
  work();  // The first launch loads code and touches pages, which would cut the number of samples.
  const std::unique_ptr<Stopwatch> stopwatch = make_stopwatch(device);
  stopwatch->flushes_l2 = !is_warm;
  const Timing timing = take_samples(name, *stopwatch, work);
  return static_cast<double>(bytes) / median(timing.samples_ns) * 1e9;
}

double measure_cpu_copy() {
  const std::unique_ptr<Device> cpu = open_cpu();
  const std::int64_t count = std::min(bytes_beyond_the_caches(), cpu->capacity() / 16) / size_of(Type::u64);
  const Array from(Type::u64, count), to(Type::u64, count);
  cpu->fill(from.bytes(), std::byte{0x5a});
  return measure_rate("cpu_copy", *cpu, 2 * std::ssize(from.bytes()),
                      [&] { copy_bytes(to.bytes().data(), from.bytes()); });
}

}  // namespace rowbench::suite
