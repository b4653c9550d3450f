#include "bench/cases/data_files/zip_archive.hpp"

#if ROWBENCH_HAS_LIBZIP
#include <zip.h>
#endif

#include <algorithm>

#include "bench/cases/data_files/tensor.hpp"
#include "conformance/model/errors.hpp"

namespace rowbench::suite {

bool ZipArchive::is_supported() { return ROWBENCH_HAS_LIBZIP != 0; }

#if ROWBENCH_HAS_LIBZIP
namespace {

InputError unreadable(const std::string& cause) {
  return InputError{"its zip data (.npz) is truncated or cannot be read: " + cause};
}

std::string read_all(ByteStream& stream) {
  constexpr std::size_t piece = 1 << 20;
  std::string bytes;
  for (std::size_t count = piece; count == piece;) {
    const std::size_t held = bytes.size();
    require_memory(static_cast<std::int64_t>(3 * held), "the archive");  // A string grows by doubling.
    bytes.resize(held + piece);
    count = stream.read(std::as_writable_bytes(std::span(bytes).subspan(held)));
    bytes.resize(held + count);
  }
  return bytes;
}

std::size_t read_member(zip_file_t* member, std::span<std::byte> buffer) {
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    const zip_int64_t count = zip_fread(member, &buffer[filled], buffer.size() - filled);
    if (count < 0) throw unreadable(zip_file_strerror(member));
    if (count == 0) break;
    filled += count;
  }
  return filled;
}

}  // namespace

ZipArchive::ZipArchive(ByteStream& stream) : bytes_(read_all(stream)) {
  zip_error_t error;
  zip_error_init(&error);
  const std::unique_ptr<zip_error_t, void (*)(zip_error_t*)> ending(&error, zip_error_fini);
  zip_source_t* source = zip_source_buffer_create(bytes_.data(), bytes_.size(), 0, &error);
  zip_t* opened = source == nullptr ? nullptr : zip_open_from_source(source, ZIP_RDONLY, &error);
  if (opened == nullptr) {
    zip_source_free(source);
    throw unreadable(zip_error_strerror(&error));
  }
  archive_.reset(opened, zip_discard);
  for (zip_int64_t i = 0; i < zip_get_num_entries(opened, 0); ++i) {
    const char* name = zip_get_name(opened, i, 0);
    if (name == nullptr) throw unreadable(zip_strerror(opened));
    names_.emplace_back(name);
  }
}

ByteStream ZipArchive::open(const std::string& name) const {
  zip_stat_t facts;
  zip_file_t* opened = zip_stat(archive_.get(), name.c_str(), 0, &facts) == 0
                           ? zip_fopen(archive_.get(), name.c_str(), 0)
                           : nullptr;
  if (opened == nullptr) throw unreadable(zip_strerror(archive_.get()));
  const std::shared_ptr<zip_file_t> member(opened, zip_fclose);
  // The size is only the archive's claim.
  const zip_uint64_t most_bytes = std::min<zip_uint64_t>(facts.size, bytes_.size() * best_deflate_ratio);
  return {[member](std::span<std::byte> buffer) { return read_member(member.get(), buffer); },
          static_cast<std::int64_t>(most_bytes)};
}
#else
namespace {

InputError unsupported() {
  return InputError{
      "it is a zip archive, such as .npz, and this rowbench was built without libzip; install libzip-dev and "
      "build again, or save one array with numpy.save"};
}

}  // namespace

ZipArchive::ZipArchive(ByteStream&) { throw unsupported(); }

ByteStream ZipArchive::open(const std::string&) const { throw unsupported(); }
#endif

}  // namespace rowbench::suite
