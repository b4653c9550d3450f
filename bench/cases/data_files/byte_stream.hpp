#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace rowbench::suite {

inline constexpr std::int64_t best_deflate_ratio = 1032;

/// The bytes of a file or a pipe, unpacked if they are gzip. Each operation throws InputError with the cause.
class ByteStream {
 public:
  /// Fills the buffer unless its bytes end first, and returns how many it gave.
  using Source = std::function<std::size_t(std::span<std::byte>)>;

  explicit ByteStream(const std::string& path);
  /// Bytes from elsewhere, such as an archive, taken as they are.
  ByteStream(Source source, std::int64_t most_bytes);

  /// The first bytes of the stream, or all of a short one. Looking at them does not use them up.
  std::string_view opening() const { return opening_; }
  /// Fills `buffer`, unless the stream ends first. Returns how many bytes it read.
  std::size_t read(std::span<std::byte> buffer);
  /// A bound on the stream's whole length, by which to doubt a header before allocating what it claims.
  std::int64_t most_bytes() const { return most_bytes_; }

 private:
  void read_opening();

  Source source_;
  std::string opening_;
  std::size_t opening_used_ = 0;
  std::int64_t most_bytes_ = std::numeric_limits<std::int64_t>::max();
};

/// The contents of a gzip file that holds `bytes`.
std::string gzip(std::string_view bytes);

}  // namespace rowbench::suite
