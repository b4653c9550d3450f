// Fenced GPU memory, by the driver's virtual memory calls. The program does not link the driver, so that it
// starts where there is none.
#pragma once

#include <cuda.h>

#include <bit>
#include <map>

#include "conformance/device/cuda.cuh"
#include "conformance/device/device.hpp"

#define ROWBENCH_DRIVER(function) driver_function<decltype(function)>(#function)

namespace rowbench::suite {

template <class Function>
Function* driver_function(const char* name) {
  void* address = nullptr;
#if CUDART_VERSION >= 12050
  require(cudaGetDriverEntryPointByVersion(name, &address, 12000, cudaEnableDefault), name);
#else
  require(cudaGetDriverEntryPoint(name, &address, cudaEnableDefault), name);
#endif
  if (address == nullptr) throw GpuError(std::string("the driver lacks ") + name);
  return reinterpret_cast<Function*>(address);
}

/// Mapping takes far longer than a small case does, so small mappings are used again.
class GpuFences {
 public:
  static constexpr std::size_t largest_kept = 128 << 20;

  explicit GpuFences(int index) {
    properties_.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties_.location = {CU_MEM_LOCATION_TYPE_DEVICE, index};
    if (ROWBENCH_DRIVER(cuMemGetAllocationGranularity)(&page_, &properties_,
                                                       CU_MEM_ALLOC_GRANULARITY_MINIMUM) != CUDA_SUCCESS)
      page_ = 0;
  }
  GpuFences(const GpuFences&) = delete;
  GpuFences& operator=(const GpuFences&) = delete;
  ~GpuFences() { trim(); }

  bool are_supported() const { return page_ > 0; }

  /// For work on one stream. Throws Skip if there is not enough memory.
  std::unique_ptr<FencedMemory> lend(std::size_t wanted) {
    const std::size_t pages = wanted / page_ + 1,
                      bytes = page_ * (wanted < largest_kept ? std::bit_ceil(pages) : pages);
    auto spare = spare_.extract(bytes);
    return std::make_unique<Loan>(
        *this, std::span(reinterpret_cast<std::byte*>(spare ? spare.mapped() : map(bytes)), bytes));
  }

  void trim() {
    for (const auto& [bytes, start] : spare_) unmap(start, bytes);
    spare_.clear();
  }

 private:
  struct Loan final : FencedMemory {
    GpuFences& owner;
    std::span<std::byte> memory;
    bool is_protected = false;

    Loan(GpuFences& from, std::span<std::byte> lent) : owner(from), memory(lent) {}
    ~Loan() override {
      const auto start = reinterpret_cast<CUdeviceptr>(memory.data());
      is_protected || memory.size() > largest_kept ? owner.unmap(start, memory.size())
                                                   : void(owner.spare_.emplace(memory.size(), start));
    }
    std::span<std::byte> pages() const override { return memory; }
    void protect() override {
      is_protected = true;
      const CUmemAccessDesc access{owner.properties_.location, CU_MEM_ACCESS_FLAGS_PROT_READ};
      const auto start = reinterpret_cast<CUdeviceptr>(memory.data());
      if (ROWBENCH_DRIVER(cuMemSetAccess)(start, memory.size(), &access, 1) != CUDA_SUCCESS)
        throw GpuError("making GPU memory read-only failed");
    }
  };

  CUdeviceptr map(std::size_t bytes) const {
    CUmemGenericAllocationHandle memory = 0;
    CUdeviceptr reserved = 0;
    const CUmemAccessDesc access{properties_.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUresult status = ROWBENCH_DRIVER(cuMemCreate)(&memory, bytes, &properties_, 0);
    if (status == CUDA_ERROR_OUT_OF_MEMORY)
      throw Skip("the GPU has no room for a further " + format_bytes(bytes));
    if (status == CUDA_SUCCESS)
      status = ROWBENCH_DRIVER(cuMemAddressReserve)(&reserved, bytes + 2 * page_, 0, 0, 0);
    if (status == CUDA_SUCCESS) status = ROWBENCH_DRIVER(cuMemMap)(reserved + page_, bytes, 0, memory, 0);
    if (status == CUDA_SUCCESS) status = ROWBENCH_DRIVER(cuMemSetAccess)(reserved + page_, bytes, &access, 1);
    if (status == CUDA_SUCCESS) status = ROWBENCH_DRIVER(cuMemRelease)(memory);  // The mapping keeps it.
    if (status != CUDA_SUCCESS)
      throw GpuError("mapping GPU memory failed with driver error " + std::to_string(status));
    return reserved + page_;
  }

  /// After a fault nothing works, and the process is about to end.
  void unmap(CUdeviceptr start, std::size_t bytes) const {
    if (cudaDeviceSynchronize() != cudaSuccess) return;
    ROWBENCH_DRIVER(cuMemUnmap)(start, bytes);
    ROWBENCH_DRIVER(cuMemAddressFree)(start - page_, bytes + 2 * page_);
  }

  CUmemAllocationProp properties_{};
  std::size_t page_ = 0;
  std::multimap<std::size_t, CUdeviceptr> spare_;
};

}  // namespace rowbench::suite

#undef ROWBENCH_DRIVER
