#include <deque>

#include "bench/qualify/load/planted.hpp"
#include "bench/qualify/load/units.cuh"

namespace rowbench::suite::load {
namespace {

/// A thread has one.
struct alignas(16) Vector {
  std::uint32_t words[4];
};

constexpr int rig_threads = 256;

__device__ std::size_t vector_index() { return std::size_t{blockIdx.x} * rig_threads + threadIdx.x; }

__device__ Vector wanted_at(const Vector* memory, std::size_t i, const Contents& contents) {
  if (contents.original != nullptr) return reinterpret_cast<const Vector*>(contents.original)[i];
  const std::uint64_t low = contents.noise_at(memory[i].words), high = contents.noise_at(memory[i].words + 2);
  return {{static_cast<std::uint32_t>(low), static_cast<std::uint32_t>(low >> 32),
           static_cast<std::uint32_t>(high), static_cast<std::uint32_t>(high >> 32)}};
}

__global__ void write_contents(Vector* memory, std::size_t words, Contents contents) {
  if (const std::size_t i = vector_index(); 4 * i < words) memory[i] = wanted_at(memory, i, contents);
}

__global__ void check_contents(Vector* memory, std::size_t words, Contents contents, bool inverts,
                               Difference* found) {
  const std::size_t i = vector_index();
  if (4 * i >= words) return;
  const Vector actual = memory[i], wanted = wanted_at(memory, i, contents);
  Vector complement;
#pragma unroll
  for (int k = 0; k < 4; ++k) {
    complement.words[k] = ~wanted.words[k];
    if (actual.words[k] == wanted.words[k] || 4 * i + k >= words || atomicAdd(&found->words, 1) > 0) continue;
    found->address = reinterpret_cast<const std::byte*>(memory[i].words + k);
    found->expected = wanted.words[k];
    found->actual = actual.words[k];
  }
  if (inverts) memory[i] = complement;
}

/// The first block that qualifies does it.
__global__ void tamper_once(Tampering tampering, unsigned* latest_turn, unsigned turn) {
  if (tampering.sm >= 0 && sm_number() != static_cast<unsigned>(tampering.sm)) return;
  if (atomicExch(latest_turn, turn) != turn)
    *tampering.word = (*tampering.word | tampering.set) ^ tampering.flip;
}

class GpuRig : public Rig {
 public:
  explicit GpuRig(int index) : index_(index), gpu_(open_gpu(index)), confinement_(gpu_->stream()) {
    load_kernels(write_contents, check_contents, tamper_once);
    require(cudaMalloc(notes_.receive(), sizeof(Notes)), "allocating GPU memory");
    require(cudaMemsetAsync(notes_, 0, sizeof(Notes), gpu_->stream()), "filling GPU memory");
    require(cudaMallocHost(seen_.receive(), sizeof(Difference)), "allocating pinned memory");
    require(cudaFuncSetAttribute(exercise_unit, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes()),
            "reserving shared memory");
  }

  std::int64_t total_bytes() const override { return static_cast<std::int64_t>(room().total); }

  /// The driver keeps a little for itself, and a host that shares the memory keeps what GpuTraits leaves it.
  Memory take(std::int64_t bytes) override {
    std::int64_t left = static_cast<std::int64_t>(room().free) - (64 << 20);
    // Where Linux manages it, as on a GH200, the page cache counts as used. Only an attempt shows what gives
    // way.
    if (device_attribute(cudaDevAttrPageableMemoryAccessUsesHostPageTables) != 0)
      left = std::max(left, total_bytes() / 100 * 97 - taken_bytes_);
    if (device_attribute(cudaDevAttrIntegrated) != 0) left = gpu_->capacity() - taken_bytes_;
    if (left < bytes) return {};
    auto& block = taken_.emplace_back();
    const cudaError_t status = cudaMalloc(block.receive(), bytes);
    if (status == cudaErrorMemoryAllocation) return cudaGetLastError(), Memory{};
    require(status, "allocating GPU memory");
    taken_bytes_ += bytes;
    return {static_cast<std::byte*>(block), static_cast<std::size_t>(bytes)};
  }

  std::unique_ptr<Device> open_side_device() const override { return open_gpu(index_); }
  Stream stream() const override { return gpu_->stream(); }
  const Sms& sms() const override { return confinement_.sms(); }

  void write(Memory memory, const Contents& contents) override {
    each_vector(write_contents, memory, contents);
  }
  void check(Memory memory, const Contents& contents, bool inverts) override {
    each_vector(check_contents, memory, contents, inverts, &notes()->found);
  }
  void tamper(const Tampering& tampering) override {
    const auto blocks = static_cast<unsigned>(tampering.sm < 0 ? 1 : 32 * sms().size());
    tamper_once<<<blocks, 1, 0, stream()>>>(tampering, &notes()->tampering_turn, ++turn_);
  }

  std::optional<Difference> wait() override {
    require(cudaMemcpyAsync(seen_, &notes()->found, sizeof(Difference), cudaMemcpyDeviceToHost, stream()),
            "work on the GPU");
    gpu_->synchronize();
    const Difference seen = *seen_;
    if (seen.words == 0) return std::nullopt;
    require(cudaMemsetAsync(&notes()->found, 0, sizeof(Difference), stream()), "filling GPU memory");
    return seen;
  }

  double time(const std::function<void()>& enqueue) override {
    require(cudaEventRecord(start_, stream()), "work on the GPU");
    enqueue();
    require(cudaEventRecord(stop_, stream()), "work on the GPU");
    gpu_->synchronize();
    return start_.nanoseconds_to(stop_);
  }

  int shared_bytes() const override { return device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin); }

  std::vector<Digest> exercise(const Exercise& exercise) override {
    const std::span there(staging_.get(), sms().size() * sizeof(Digest));
    gpu_->fill(there, std::byte{0});
    exercise_unit<<<sms().size(), unit_threads, shared_bytes(), stream()>>>(
        exercise, reinterpret_cast<Digest*>(there.data()));
    gpu_->copy(pinned_.get(), there);
    gpu_->synchronize();
    const auto* digests = reinterpret_cast<const Digest*>(pinned_.get());
    return {digests, digests + sms().size()};
  }

  void round_trip(std::span<std::byte> data) override {
    std::byte *const sent = pinned_.get(), *const returned = sent + round_trip_bytes;
    std::ranges::copy(data, sent);
    gpu_->copy(staging_.get(), {sent, data.size()});
    gpu_->copy(returned, {staging_.get(), data.size()});
    gpu_->synchronize();
    std::copy_n(returned, data.size(), data.data());
  }

  bool confine(const Sms& only, const std::function<void()>& enqueue) override {
    return confinement_.confine(only, enqueue);
  }

 private:
  struct Notes {
    Difference found;
    unsigned tampering_turn;
  };
  struct Room {
    std::size_t free, total;
  };

  static Room room() {
    Room bytes{};
    require(cudaMemGetInfo(&bytes.free, &bytes.total), "asking for free memory");
    return bytes;
  }

  Notes* notes() const { return notes_; }

  void each_vector(auto kernel, Memory memory, auto... arguments) const {
    const auto blocks = static_cast<unsigned>(memory.size() / sizeof(Vector) / rig_threads + 1);
    kernel<<<blocks, rig_threads, 0, stream()>>>(reinterpret_cast<Vector*>(memory.data()), memory.size() / 4,
                                                 arguments...);
  }

  int index_;
  std::unique_ptr<Device> gpu_;
  Confinement confinement_;
  std::shared_ptr<std::byte> staging_ = gpu_->allocate(round_trip_bytes),
                             pinned_ = gpu_->allocate_pinned(2 * round_trip_bytes);
  Event start_, stop_;
  Owned<Notes*, cudaFree> notes_;
  Owned<Difference*, cudaFreeHost> seen_;
  std::deque<Owned<std::byte*, cudaFree>> taken_;
  std::int64_t taken_bytes_ = 0;
  unsigned turn_ = 0;
};

}  // namespace

std::unique_ptr<Rig> open_gpu_rig(int index, std::optional<HardwareFault> fault) {
  if (fault) return std::make_unique<Planted<GpuRig>>(*fault, index);
  return std::make_unique<GpuRig>(index);
}

}  // namespace rowbench::suite::load
