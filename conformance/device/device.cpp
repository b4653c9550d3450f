#include "conformance/device/device.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include "conformance/model/errors.hpp"

namespace rowbench::suite {

Array Device::allocate_array(Type type, std::int64_t count) {
  if (is_gpu()) return {type, count, count > 0 ? allocate(count * size_of(type)) : nullptr};
  Array array(type, count);
  claim_pages(array.bytes());
  return array;
}

SharedMemory Device::allocate_shared(std::int64_t bytes) {
  const int file = memfd_create("rowbench", MFD_CLOEXEC);
  void* const memory = ftruncate(file, bytes) == 0
                           ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                           : MAP_FAILED;
  const auto release = [=](void*) {
    if (memory != MAP_FAILED) munmap(memory, bytes);
    close(file);
  };
  const std::shared_ptr<std::byte> owned(static_cast<std::byte*>(memory), release);
  if (memory == MAP_FAILED) throw Skip("the host cannot share a further " + format_bytes(bytes));
  return {owned, fmt::format("/proc/{}/fd/{}", getpid(), file)};
}

void Device::gather(std::byte* to, const std::byte* from, std::size_t width, std::size_t pitch,
                    std::size_t count) {
  while (count-- > 0) std::copy_n(from + count * pitch, width, to + count * width);
}

Array Device::put(const Array& array) {
  if (array.on_device() || !is_gpu()) return array;
  const Array copy = allocate_array(array.type(), array.count());
  write(copy.bytes().data(), array.bytes());
  return copy.placed_at(array.first());
}

Array Device::fetch(Type type, std::span<const std::byte> memory) {
  Array array(type, std::ssize(memory) / size_of(type));
  read(memory, [&](std::span<const std::byte> piece, std::int64_t offset) {
    copy_bytes(array.bytes().data() + offset, piece);
  });
  return array;
}

void Device::require_room(std::int64_t bytes) const {
  if (bytes <= capacity()) return;
  throw Skip(fmt::format("needs {} of {} memory, and there is {}", format_bytes(bytes),
                         is_gpu() ? "GPU" : "host", format_bytes(capacity())));
}

}  // namespace rowbench::suite
