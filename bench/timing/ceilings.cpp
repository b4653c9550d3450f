#include "bench/timing/ceilings.hpp"

#include "bench/timing/sampler.hpp"
#include "bench/timing/statistics.hpp"

namespace rowbench::suite {

double measure_rate(const std::string& name, Device& device, std::int64_t bytes,
                    const std::function<void()>& work) {
  work();  // The first launch loads code and touches pages, which would cut the number of samples.
  const Timing timing = take_samples(name, *make_stopwatch(device), work);
  return static_cast<double>(bytes) / median(timing.samples_ns) * 1e9;
}

double measure_cpu_copy() {
  const std::unique_ptr<Device> cpu = open_cpu();
  const std::int64_t count = std::min<std::int64_t>(1 << 30, cpu->capacity() / 16) / size_of(Type::u64);
  const Array from(Type::u64, count), to(Type::u64, count);
  cpu->fill(from.bytes(), std::byte{0x5a});
  return measure_rate("cpu_copy", *cpu, 2 * std::ssize(from.bytes()),
                      [&] { copy_bytes(to.bytes().data(), from.bytes()); });
}

}  // namespace rowbench::suite
