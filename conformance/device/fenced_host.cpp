#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <list>
#include <mutex>

#include "conformance/device/fenced.hpp"

namespace rowbench::suite {
namespace {

/// A multiple of every page size in use.
constexpr std::size_t fence_bytes = 1 << 16;

struct Mapping {
  Mapping(std::byte* at, std::size_t size) : start(at), bytes(size) {}

  std::byte* start;
  std::size_t bytes;  ///< With both fences.
  std::atomic<const std::byte*> trespass = nullptr;
};

// The list changes only between launches, so the handler may read it without the lock.
std::list<Mapping> mappings;
std::mutex mappings_mutex;
struct sigaction earlier_handler;

/// Notes a fault in a fence, and opens the fence so that the implementation can run to its end. Any other
/// fault recurs under the earlier handler.
void on_fault(int, siginfo_t* fault, void*) {
  const auto* address = static_cast<const std::byte*>(fault->si_addr);
  for (Mapping& mapping : mappings) {
    if (address < mapping.start || address >= mapping.start + mapping.bytes) continue;
    const std::byte* none = nullptr;
    mapping.trespass.compare_exchange_strong(none, address);
    if (mprotect(mapping.start, mapping.bytes, PROT_READ | PROT_WRITE) == 0) return;
  }
  sigaction(SIGSEGV, &earlier_handler, nullptr);
  if (fault->si_code <= 0) raise(SIGSEGV);  // It was sent, and would not recur.
}

class FencedHostMemory final : public FencedMemory {
 public:
  explicit FencedHostMemory(std::size_t wanted) {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    const std::size_t inside = (wanted / page + 1) * page, bytes = inside + 2 * fence_bytes;
    void* start = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc();
    pages_ = {static_cast<std::byte*>(start) + fence_bytes, inside};
    if (mprotect(pages_.data(), inside, PROT_READ | PROT_WRITE) != 0) {
      munmap(start, bytes);
      throw std::bad_alloc();
    }
    madvise(pages_.data(), inside, MADV_HUGEPAGE);
    const std::lock_guard lock(mappings_mutex);
    if (mappings.empty()) {
      struct sigaction handler {};
      handler.sa_sigaction = on_fault;
      handler.sa_flags = SA_SIGINFO;
      sigaction(SIGSEGV, &handler, &earlier_handler);
    }
    mapping_ = mappings.emplace(mappings.end(), static_cast<std::byte*>(start), bytes);
  }
  FencedHostMemory(const FencedHostMemory&) = delete;
  FencedHostMemory& operator=(const FencedHostMemory&) = delete;

  ~FencedHostMemory() override {
    munmap(mapping_->start, mapping_->bytes);
    const std::lock_guard lock(mappings_mutex);
    mappings.erase(mapping_);
    if (mappings.empty()) sigaction(SIGSEGV, &earlier_handler, nullptr);
  }

  std::span<std::byte> pages() const override { return pages_; }
  void protect() override { mprotect(pages_.data(), pages_.size(), PROT_READ); }
  const std::byte* trespass() const override { return mapping_->trespass; }

 private:
  std::span<std::byte> pages_;
  std::list<Mapping>::iterator mapping_;
};

}  // namespace

std::unique_ptr<FencedMemory> fence_host_memory(std::int64_t bytes) {
  return std::make_unique<FencedHostMemory>(bytes);
}

}  // namespace rowbench::suite
