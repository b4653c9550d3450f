#include "bench/cases/data_files/byte_stream.hpp"

#include <sys/stat.h>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "conformance/model/errors.hpp"

namespace rowbench::suite {
namespace {

constexpr std::size_t opening_length = 512;
constexpr std::size_t largest_piece = 1 << 30;  // zlib counts in 32 bits.

void require_healthy(gzFile file) {
  int status = Z_OK;
  gzerror(file, &status);
  if (status == Z_ERRNO) throw InputError(std::strerror(errno));
  if (status == Z_MEM_ERROR) throw std::bad_alloc();
  if (status == Z_BUF_ERROR) throw InputError("it is truncated: its gzip data ends early");
  if (status != Z_OK) throw InputError("its gzip data is corrupt");
}

std::size_t read_file(gzFile file, std::span<std::byte> buffer) {
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    const int count = gzread(file, &buffer[filled], std::min(buffer.size() - filled, largest_piece));
    require_healthy(file);
    if (count <= 0) break;
    filled += count;
  }
  return filled;
}

}  // namespace

ByteStream::ByteStream(const std::string& path) {
  gzFile opened = gzopen(path.c_str(), "rb");
  if (opened == nullptr) throw InputError(std::strerror(errno));
  const std::shared_ptr<gzFile_s> file(opened, gzclose);
  gzbuffer(file.get(), 1 << 16);
  source_ = [file](std::span<std::byte> buffer) { return read_file(file.get(), buffer); };
  read_opening();
  if (struct stat facts{}; stat(path.c_str(), &facts) == 0 && S_ISREG(facts.st_mode)) {
    most_bytes_ = facts.st_size * (gzdirect(file.get()) != 0 ? 1 : best_deflate_ratio);
  }
}

ByteStream::ByteStream(Source source, std::int64_t most_bytes)
    : source_(std::move(source)), most_bytes_(most_bytes) {
  read_opening();
}

void ByteStream::read_opening() {
  opening_.resize(opening_length);
  opening_.resize(source_(std::as_writable_bytes(std::span(opening_))));
}

std::size_t ByteStream::read(std::span<std::byte> buffer) {
  const std::size_t held =
      opening_.copy(reinterpret_cast<char*>(buffer.data()), buffer.size(), opening_used_);
  opening_used_ += held;
  return held + source_(buffer.subspan(held));
}

std::string gzip(std::string_view bytes) {
  constexpr int gzip_framing = 16, memory_level = 8;
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + gzip_framing, memory_level,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, int (*)(z_stream*)> ending(&stream, deflateEnd);
  std::string packed;
  std::array<char, 1 << 16> piece;
  for (int status = Z_OK; status != Z_STREAM_END;) {
    const std::string_view rest = bytes.substr(stream.total_in);
    stream.next_in = reinterpret_cast<const Bytef*>(rest.data());
    stream.avail_in = std::min(rest.size(), largest_piece);
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    status = deflate(&stream, rest.size() <= largest_piece ? Z_FINISH : Z_NO_FLUSH);
    packed.append(piece.data(), piece.size() - stream.avail_out);
  }
  return packed;
}

}  // namespace rowbench::suite
