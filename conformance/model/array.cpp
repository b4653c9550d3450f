#include "conformance/model/array.hpp"

#include <malloc.h>
#include <sys/mman.h>

#include <cstdlib>
#include <cstring>
#include <new>

#include "reference/host/parallel.hpp"

namespace rowbench::suite {
namespace {

/// Faulting gigabytes in afresh for each case costs more than the case, so the heap keeps what is freed.
bool keep_freed_memory() {
#ifdef __GLIBC__
  return mallopt(M_MMAP_MAX, 0) != 0 && mallopt(M_TRIM_THRESHOLD, -1) != 0;
#else
  return false;
#endif
}

void prefer_huge_pages(std::byte* memory, std::size_t bytes) {
  constexpr std::size_t huge_page = 2 << 20;
  void* aligned = memory;
  if (std::align(huge_page, huge_page, aligned, bytes) != nullptr) madvise(aligned, bytes, MADV_HUGEPAGE);
}

}  // namespace

std::shared_ptr<std::byte> allocate_host(std::int64_t bytes) {
  [[maybe_unused]] static const bool kept = keep_freed_memory();
  constexpr std::size_t alignment = 256;
  const std::size_t size = (static_cast<std::size_t>(bytes) / alignment + 1) * alignment;
  auto* memory = static_cast<std::byte*>(std::aligned_alloc(alignment, size));
  if (memory == nullptr) throw std::bad_alloc();
  prefer_huge_pages(memory, size);
  return {memory, std::free};
}

Array::Array(Type type, const std::vector<double>& values) : Array(type, std::ssize(values)) {
  visit_type(type, [&]<class T>(Tag<T>) {
    std::transform(values.begin(), values.end(), data<T>(),
                   [](double value) { return static_cast<T>(value); });
  });
}

void copy_bytes(std::byte* to, std::span<const std::byte> from) {
  host::for_each_range(std::ssize(from), [=](std::int64_t begin, std::int64_t end) {
    std::memcpy(to + begin, from.data() + begin, end - begin);
  });
}

}  // namespace rowbench::suite
