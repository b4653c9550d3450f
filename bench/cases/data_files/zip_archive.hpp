#pragma once

#include <vector>

#include "bench/cases/data_files/byte_stream.hpp"

struct zip;

namespace rowbench::suite {

inline constexpr std::string_view zip_magic = "PK\3\4";

/// A zip archive, held in memory because its index is at its end. Each operation throws InputError.
class ZipArchive {
 public:
  /// Whether this build has libzip, without which no archive can be opened.
  static bool is_supported();

  explicit ZipArchive(ByteStream& stream);
  ZipArchive(const ZipArchive&) = delete;
  ZipArchive& operator=(const ZipArchive&) = delete;

  const std::vector<std::string>& names() const { return names_; }
  /// The member's unpacked bytes, whose checksum is checked at their end. It must not outlive the archive.
  ByteStream open(const std::string& name) const;

 private:
  std::string bytes_;
  std::shared_ptr<zip> archive_;
  std::vector<std::string> names_;
};

}  // namespace rowbench::suite
