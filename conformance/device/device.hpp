#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <span>

#include "conformance/device/fenced.hpp"
#include "conformance/model/implementation.hpp"

namespace rowbench::suite {

/// Memory that another process can map by its name: a path on the CPU, and CUDA's IPC handle in hex on a GPU.
/// Once it is freed, no later allocation has what it held.
struct SharedMemory {
  std::shared_ptr<std::byte> memory;
  std::string name;
};

/// The memory and the stream of the processor that an implementation runs on. Each operation is ordered after
/// all earlier work on the stream. A GPU's operations throw GpuError.
class Device {
 public:
  /// Sees one piece of the memory being read, and that piece's offset. Pieces are multiples of 256 bytes
  /// long, but for the last.
  using Reader = std::function<void(std::span<const std::byte> piece, std::int64_t offset)>;

  virtual ~Device() = default;

  /// Aligned to 256 bytes. Throws Skip if there is not enough memory.
  virtual std::shared_ptr<std::byte> allocate(std::int64_t bytes) = 0;
  virtual SharedMemory allocate_shared(std::int64_t bytes);
  virtual bool has_fences() const { return true; }
  virtual std::unique_ptr<FencedMemory> allocate_fenced(std::int64_t bytes) {
    return fence_host_memory(bytes);
  }
  /// A few kilobytes of host memory for `gather`.
  virtual std::shared_ptr<std::byte> allocate_pinned(std::int64_t bytes) { return allocate_host(bytes); }
  /// Enqueues a copy of `count` pieces of `width` bytes, which lie `pitch` apart, to such memory.
  virtual void gather(std::byte* to, const std::byte* from, std::size_t width, std::size_t pitch,
                      std::size_t count);
  virtual void fill(std::span<std::byte> memory, std::byte value) = 0;
  virtual void write(std::byte* to, std::span<const std::byte> from) = 0;
  /// From one place in the device's memory to another.
  virtual void copy(std::byte* to, std::span<const std::byte> from) { write(to, from); }
  virtual void read(std::span<const std::byte> memory, const Reader& reader) = 0;
  virtual void synchronize() = 0;
  /// Waits for every stream, not only this one.
  virtual void synchronize_all() { synchronize(); }
  /// Holds back what is enqueued next until shortly after `release`, or for so long if the host waits for it
  /// first.
  virtual void hold(std::chrono::microseconds /*patience*/) {}
  virtual void release() {}
  /// Undoes whatever was done to keep lines in L2. Returns whether any setting had to be changed back.
  virtual bool unpin_cache() { return false; }
  /// The size of L2; 0 for the CPU, whose caches are left out of account.
  virtual std::int64_t cache_bytes() const { return 0; }
  /// Captures what `enqueue` puts on the stream in a CUDA graph, and returns the function that replays it.
  /// Throws WrongResult if that cannot be captured. The CPU has no graphs, and replays by calling `enqueue`.
  virtual std::function<void()> capture(const std::function<void()>& enqueue) { return enqueue; }
  /// Makes this the device of a thread other than the one that opened it.
  virtual void attach_thread() const {}
  virtual Stream stream() const = 0;
  /// The GPU's, or -1.
  virtual int number() const { return -1; }
  /// In bytes: what the whole GPU has given out, and what its default pool has.
  virtual std::array<std::int64_t, 2> memory_in_use() const { return {}; }
  /// The most memory that a case can hope for.
  virtual std::int64_t capacity() const = 0;

  bool is_gpu() const { return stream() != nullptr; }
  /// Uninitialised, in the device's memory.
  Array allocate_array(Type type, std::int64_t count);
  /// The array itself if the device can reach it, and otherwise a copy in the device's memory.
  Array put(const Array& array);
  /// A copy in host memory.
  Array fetch(Type type, std::span<const std::byte> memory);
  /// Throws Skip, with both sizes, if that is over the capacity.
  void require_room(std::int64_t bytes) const;
};

std::unique_ptr<Device> open_cpu();
/// One that lives as long as the process.
Device& the_cpu();

/// Calls `work(begin, end)` from all cores, on ranges of `length` that cover 0 to `count`.
void on_all_cores(std::int64_t count, std::int64_t length,
                  const std::function<void(std::int64_t begin, std::int64_t end)>& work);

/// Initialises CUDA in this process. Throws GpuError with the cause if that GPU cannot run this program's
/// code.
std::unique_ptr<Device> open_gpu(int index);

/// "1.5 GiB"
std::string format_bytes(std::int64_t bytes);

}  // namespace rowbench::suite
