#pragma once

#include <thrust/execution_policy.h>

#include <map>
#include <memory>

#include <baselines/call.cuh>

namespace rowbench::baselines {

/// Gives Thrust the same scratch on every launch, so that only the warm-up allocates.
class ReusedScratch {
 public:
  using value_type = char;

  explicit ReusedScratch(const CallArguments auto& call) : allocate_(call.allocate) {}

  char* allocate(std::ptrdiff_t bytes) {
    const auto fitting = free_.lower_bound(bytes);
    if (fitting != free_.end()) return free_.extract(fitting).mapped();
    auto* block = static_cast<char*>(allocate_(bytes));
    sizes_[block] = bytes;
    return block;
  }

  void deallocate(char* block, std::size_t) { free_.emplace(sizes_.at(block), block); }

 private:
  std::function<void*(std::size_t)> allocate_;
  std::map<char*, std::ptrdiff_t> sizes_;
  std::multimap<std::ptrdiff_t, char*> free_;
};

/// Thrust calls, `calls(policy)`, which synchronise only where they return a value.
template <class Calls>
Call thrust_route(const CallArguments auto& call, Calls calls) {
  return {[=, scratch = std::make_shared<ReusedScratch>(call)](cudaStream_t stream) {
    calls(thrust::cuda::par_nosync(*scratch).on(stream));
  }};
}

}  // namespace rowbench::baselines
