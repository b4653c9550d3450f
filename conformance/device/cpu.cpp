#include <fmt/format.h>
#include <host/parallel.hpp>

#include <cstring>

#include "conformance/device/device.hpp"
#include "conformance/device/host_memory.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite {
namespace {

class Cpu final : public Device {
 public:
  std::shared_ptr<std::byte> allocate(std::int64_t bytes) override {
    std::shared_ptr<std::byte> memory = allocate_host(bytes);
    claim_pages({memory.get(), static_cast<std::size_t>(bytes)});
    return memory;
  }

  void fill(std::span<std::byte> memory, std::byte value) override {
    host::for_each_range(std::ssize(memory), [=](std::int64_t begin, std::int64_t end) {
      std::memset(memory.data() + begin, std::to_integer<int>(value), end - begin);
    });
  }

  void write(std::byte* to, std::span<const std::byte> from) override { copy_bytes(to, from); }
  void read(std::span<const std::byte> memory, const Reader& reader) override { reader(memory, 0); }
  void synchronize() override {}
  Stream stream() const override { return nullptr; }
  std::int64_t capacity() const override { return (limit_ - host_bytes_for_gpu) / 10 * 9; }

 private:
  std::int64_t limit_ = HostMemory::read().limit;
};

}  // namespace

std::unique_ptr<Device> open_cpu() { return std::make_unique<Cpu>(); }

Device& the_cpu() {
  static Cpu cpu;
  return cpu;
}

void on_all_cores(std::int64_t count, std::int64_t length,
                  const std::function<void(std::int64_t, std::int64_t)>& work) {
  host::for_each_range(count, work, length);
}

#if !ROWBENCH_HAS_CUDA
std::unique_ptr<Device> open_gpu(int) {
  throw GpuError("this program was built without CUDA; install the CUDA Toolkit and build it again");
}
#endif

std::string format_bytes(std::int64_t bytes) {
  const double mebibytes = static_cast<double>(bytes) / (1 << 20);
  return mebibytes < 1024 ? fmt::format("{:.1f} MiB", mebibytes)
                          : fmt::format("{:.1f} GiB", mebibytes / 1024);
}

}  // namespace rowbench::suite
