#include "conformance/model/array.hpp"

#include <host/parallel.hpp>
#include <malloc.h>
#include <sys/mman.h>

#include <bit>
#include <cstdlib>
#include <cstring>
#include <new>

namespace rowbench::suite {
namespace {

constexpr std::int64_t huge_page = 2 << 20;

void prefer_huge_pages(void* memory, std::size_t bytes) {
  if (std::align(huge_page, huge_page, memory, bytes) != nullptr) madvise(memory, bytes, MADV_HUGEPAGE);
}

}  // namespace

void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
#endif
}

std::shared_ptr<std::byte> allocate_host(std::int64_t bytes) {
  constexpr std::size_t alignment = 256;
  // A freed block should suit the next case's array. So sizes come in steps, and aligned_alloc is avoided:
  // glibc's cannot use such a block again if its neighbours are taken.
  std::size_t size = static_cast<std::size_t>(bytes) + alignment;
  size = (size | (std::bit_floor(size) / 32 - 1)) + 1;
  const std::shared_ptr<void> block(std::malloc(size), std::free);
  void* memory = block.get();
  if (memory == nullptr || std::align(alignment, bytes, memory, size) == nullptr) throw std::bad_alloc();
  prefer_huge_pages(memory, bytes);
  return {block, static_cast<std::byte*>(memory)};
}

void claim_pages(std::span<std::byte> memory) {
  host::for_each_range(
      std::ssize(memory),
      [=](std::int64_t begin, std::int64_t end) {
        for (std::int64_t at = begin; at < end; at += huge_page) memory[at] = {};
      },
      4 * huge_page);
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
