#include <array>
#include <optional>

#include "conformance/device/fenced_gpu.cuh"
#include "conformance/device/gpu_pool.cuh"
#include "conformance/device/gpu_traits.hpp"

namespace rowbench::suite {
namespace {

__global__ void does_nothing() {}

/// After the word from the host, it gives work on other streams time to start.
__global__ void wait_for_host(const volatile unsigned* released, unsigned turn, std::uint64_t patience_ns) {
  constexpr std::uint64_t lead_ns = 30'000;
  const std::uint64_t start = global_time();
  while (*released != turn && global_time() - start < patience_ns) {
  }
  for (const std::uint64_t word = global_time(); global_time() - word < lead_ns;) {
  }
}

/// A pinned buffer that transfers pass through, and the event that says when its last transfer is done.
struct Relay {
  static constexpr std::int64_t size = 32 << 20;

  Relay() { require(cudaMallocHost(memory.receive(), size), "allocating pinned memory"); }
  std::byte* bytes() const { return static_cast<std::byte*>(static_cast<void*>(memory)); }

  Owned<void*, cudaFreeHost> memory;
  Event done;
};

/// Transfers take turns on two relays, so that the bus and the CPU work at the same time.
class Gpu final : public Device {
 public:
  explicit Gpu(int index) : index_(index), fences_(index) {
    require(cudaStreamCreateWithFlags(stream_.receive(), cudaStreamNonBlocking), "creating a stream");
    std::size_t free = 0, total = 0;
    require(cudaMemGetInfo(&free, &total), "asking for free memory");
    const GpuTraits traits = traits_of_gpu(index);
    capacity_ = traits.usable_bytes(static_cast<std::int64_t>(free), HostMemory::read());
    if (traits.shares_host_memory) host_bytes_for_gpu = capacity_;
    if (has_memory_pools()) pool_.emplace(index, capacity_ / 8 * 7);
    require(cudaMallocHost(released_.receive(), sizeof(unsigned)), "allocating pinned memory");
    *released_ = 0;
    if (device_attribute(cudaDevAttrMaxPersistingL2CacheSize) > 0) usual_carve_out_ = carve_out();
  }

  std::shared_ptr<std::byte> allocate(std::int64_t bytes) override {
    return making_room([&] { return take(bytes); });
  }

  /// The other process needs room too, so before a large block this one gives back what it only keeps for
  /// later.
  SharedMemory allocate_shared(std::int64_t bytes) override {
    constexpr std::int64_t page = 2 << 20;  // A smaller block would share its handle with others.
    if (bytes > capacity_ / 64) trim();
    SharedMemory shared{making_room([&] {
      std::byte* block = nullptr;
      require_allocated(cudaMalloc(&block, std::max(bytes, page)), bytes);
      return std::shared_ptr<std::byte>(block, [bytes](void* used) {
        cudaDeviceSynchronize();
        cudaMemset(used, 0, bytes);
        cudaFree(used);
      });
    })};
    cudaIpcMemHandle_t handle;
    require(cudaIpcGetMemHandle(&handle, shared.memory.get()), "sharing GPU memory");
    for (const unsigned char code : handle.reserved)
      shared.name += {"0123456789abcdef"[code / 16], "0123456789abcdef"[code % 16]};
    return shared;
  }

  bool has_fences() const override { return fences_.are_supported(); }

  std::unique_ptr<FencedMemory> allocate_fenced(std::int64_t bytes) override {
    return making_room([&] { return fences_.lend(bytes); });
  }

  /// Pinning takes longer than most cases do, so blocks are used again.
  std::shared_ptr<std::byte> allocate_pinned(std::int64_t bytes) override {
    const std::size_t size = std::bit_ceil<std::size_t>(std::max<std::int64_t>(bytes, 1 << 13));
    for (const auto& [length, block] : pinned_) {
      if (length == size && block.use_count() == 1) return block;
    }
    std::byte* block = nullptr;
    require(cudaMallocHost(&block, size), "allocating pinned memory");
    return pinned_.emplace_back(size, std::shared_ptr<std::byte>(block, cudaFreeHost)).second;
  }

  void gather(std::byte* to, const std::byte* from, std::size_t width, std::size_t pitch,
              std::size_t count) override {
    if (width > 0)
      require(cudaMemcpy2DAsync(to, width, from, pitch, width, count, cudaMemcpyDeviceToHost, stream_),
              "a transfer");
  }

  void fill(std::span<std::byte> memory, std::byte value) override {
    require(cudaMemsetAsync(memory.data(), std::to_integer<int>(value), memory.size(), stream_),
            "filling GPU memory");
  }

  void write(std::byte* to, std::span<const std::byte> from) override {
    for (std::int64_t offset = 0; offset < std::ssize(from); offset += Relay::size) {
      const std::span<const std::byte> piece = piece_at(from, offset);
      const Relay& relay = relay_for(offset);
      wait_for(relay);
      copy_bytes(relay.bytes(), piece);
      transfer(relay, to + offset, relay.bytes(), piece.size());
    }
  }

  void copy(std::byte* to, std::span<const std::byte> from) override {
    if (from.empty()) return;
    require(cudaMemcpyAsync(to, from.data(), from.size(), cudaMemcpyDefault, stream_), "copying GPU memory");
  }

  void read(std::span<const std::byte> memory, const Reader& reader) override {
    const auto request = [&](std::int64_t offset) {
      if (offset >= std::ssize(memory)) return;
      const Relay& relay = relay_for(offset);
      transfer(relay, relay.bytes(), memory.data() + offset, piece_at(memory, offset).size());
    };
    request(0);
    for (std::int64_t offset = 0; offset < std::ssize(memory); offset += Relay::size) {
      request(offset + Relay::size);
      wait_for(relay_for(offset));
      reader({relay_for(offset).bytes(), piece_at(memory, offset).size()}, offset);
    }
  }

  void synchronize() override {
    require(cudaGetLastError(), "a launch");
    require(cudaStreamSynchronize(stream_), "work on the GPU");
  }

  void synchronize_all() override {
    require(cudaGetLastError(), "a launch");
    require(cudaDeviceSynchronize(), "work on the GPU");
  }

  void hold(std::chrono::microseconds patience) override {
    wait_for_host<<<1, 1, 0, stream_>>>(released_, ++turn_, 1000 * patience.count());
  }
  void release() override { *static_cast<volatile unsigned*>(released_) = turn_; }

  bool unpin_cache() override {
    if (!usual_carve_out_) return false;
    cudaStreamAttrValue attribute{};
    require(cudaStreamGetAttribute(stream_, cudaStreamAttributeAccessPolicyWindow, &attribute),
            "reading the L2 policy");
    const bool has_window = attribute.accessPolicyWindow.num_bytes > 0,
               is_resized = carve_out() != *usual_carve_out_;
    attribute = {};
    if (has_window)
      require(cudaStreamSetAttribute(stream_, cudaStreamAttributeAccessPolicyWindow, &attribute),
              "resetting L2");
    require(cudaCtxResetPersistingL2Cache(), "resetting L2");
    if (is_resized)
      require(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, *usual_carve_out_), "resetting L2");
    return has_window || is_resized;
  }
  std::int64_t cache_bytes() const override { return device_attribute(cudaDevAttrL2CacheSize); }

  std::function<void()> capture(const std::function<void()>& enqueue) override {
    Owned<cudaGraph_t, cudaGraphDestroy> graph;
    require(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeGlobal), "starting a capture");
    bool threw = false;
    try {
      enqueue();
    } catch (const std::exception&) {
      threw = true;  // The capture must be ended whatever happened in it.
    }
    if (cudaStreamEndCapture(stream_, graph.receive()) != cudaSuccess || threw) {
      cudaGetLastError();
      throw WrongResult("it synchronises, or does something else that a graph cannot capture");
    }
    const auto executable = std::make_shared<Owned<cudaGraphExec_t, cudaGraphExecDestroy>>();
    require(cudaGraphInstantiate(executable->receive(), graph), "instantiating a graph");
    return [this, executable] { require(cudaGraphLaunch(*executable, stream_), "launching a graph"); };
  }

  std::array<std::int64_t, 2> memory_in_use() const override {
    std::size_t free = 0, total = 0;
    require(cudaMemGetInfo(&free, &total), "asking for free memory");
    std::int64_t pooled = 0;
    if (cudaMemPool_t pool = nullptr; pool_ && cudaDeviceGetDefaultMemPool(&pool, index_) == cudaSuccess)
      require(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &pooled),
              "asking for free memory");
    return {static_cast<std::int64_t>(total - free), pooled};
  }

  void attach_thread() const override { require(cudaSetDevice(index_), "opening the GPU"); }
  Stream stream() const override { return stream_; }
  int number() const override { return index_; }
  std::int64_t capacity() const override { return capacity_; }

 private:
  static void require_allocated(cudaError_t status, std::int64_t bytes) {
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      throw Skip("the GPU has no room for a further " + format_bytes(bytes));
    }
    require(status, "allocating GPU memory");
  }

  std::shared_ptr<std::byte> take(std::int64_t bytes) {
    void* memory = nullptr;
    require_allocated(
        pool_ ? cudaMallocFromPoolAsync(&memory, bytes, *pool_, stream_) : cudaMalloc(&memory, bytes), bytes);
    if (!pool_) return {static_cast<std::byte*>(memory), cudaFree};
    return {static_cast<std::byte*>(memory),
            [stream = stream()](void* block) { cudaFreeAsync(block, stream); }};
  }

  /// Memory that is only kept for later is no reason to skip a case.
  template <class Allocation>
  std::invoke_result_t<Allocation> making_room(Allocation allocation) {
    try {
      return allocation();
    } catch (const Skip&) {
      trim();
      return allocation();
    }
  }

  void trim() {
    GpuPool::trim_all();
    fences_.trim();
  }

  static std::size_t carve_out() {
    std::size_t bytes = 0;
    require(cudaDeviceGetLimit(&bytes, cudaLimitPersistingL2CacheSize), "reading the L2 policy");
    return bytes;
  }

  static std::span<const std::byte> piece_at(std::span<const std::byte> memory, std::int64_t offset) {
    return memory.subspan(offset, std::min(+Relay::size, std::ssize(memory) - offset));
  }
  const Relay& relay_for(std::int64_t offset) const { return relays_[offset / Relay::size % 2]; }
  static void wait_for(const Relay& relay) { require(cudaEventSynchronize(relay.done), "a transfer"); }

  void transfer(const Relay& relay, void* to, const void* from, std::size_t bytes) {
    require(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_), "a transfer");
    require(cudaEventRecord(relay.done, stream_), "a transfer");
  }

  int index_;
  Owned<cudaStream_t, cudaStreamDestroy> stream_;
  std::optional<GpuPool> pool_;  ///< Empty on a GPU that has no pools.
  std::array<Relay, 2> relays_;
  std::int64_t capacity_ = 0;
  GpuFences fences_;
  std::vector<std::pair<std::size_t, std::shared_ptr<std::byte>>> pinned_;
  Owned<unsigned*, cudaFreeHost> released_;
  unsigned turn_ = 0;
  std::optional<std::size_t> usual_carve_out_;  ///< For persisting lines, where L2 has them.
};

void require_runnable_code(int index) {
  cudaFuncAttributes attributes;
  const cudaError_t status = cudaFuncGetAttributes(&attributes, does_nothing);
  if (status == cudaSuccess) return;
  const GpuTraits gpu = traits_of_gpu(index);
  const std::string architecture = std::to_string(gpu.architecture);
  throw GpuError("this program holds no code that the " + gpu.name + " (sm_" + architecture +
                 ") can run: " + cudaGetErrorString(status) +
                 "; build it again with -DCMAKE_CUDA_ARCHITECTURES=" + architecture);
}

}  // namespace

GpuTraits traits_of_gpu(int index) {
  cudaDeviceProp gpu;
  int kilohertz = 0;
  require(cudaGetDeviceProperties(&gpu, index), "reading the GPU's properties");
  require(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, index),
          "reading the GPU's properties");
  return {gpu.name, gpu.major * 10 + gpu.minor, kilohertz, gpu.memoryBusWidth, gpu.integrated != 0};
}

std::unique_ptr<Device> open_gpu(int index) {
  int count = 0;
  require(cudaGetDeviceCount(&count), "starting CUDA");
  if (index >= count) {
    throw GpuError("there is no GPU " + std::to_string(index) + ": CUDA sees " + std::to_string(count));
  }
  require(cudaSetDevice(index), "opening the GPU");
  require_runnable_code(index);
  return std::make_unique<Gpu>(index);
}

}  // namespace rowbench::suite
