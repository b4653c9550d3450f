#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace rowbench::suite {

/// Throws InputError.
[[noreturn]] void cannot_write(const std::filesystem::path& path, std::string_view cause);

/// Notes a file that this process reads, so that the functions below refuse it under any name.
void protect_input(const std::filesystem::path& path);

/// A file that is replaced in one step, so that a reader sees the old contents or the new, never a part. It
/// keeps its permissions, creates the folders above it, writes through a symbolic link, and refuses a pipe or
/// a device. Each function throws InputError, naming the file and the cause, and leaves the old contents.
class PendingFile {
 public:
  explicit PendingFile(const std::filesystem::path& path);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  /// With links followed.
  const std::filesystem::path& destination() const { return destination_; }
  /// To a draft beside the destination. A child of this process may do it.
  void write(std::string_view contents) const;
  void commit();

 private:
  std::filesystem::path destination_, draft_;
  std::FILE* file_;
};

inline void write_atomically(const std::filesystem::path& path, std::string_view contents) {
  PendingFile file(path);
  file.write(contents);
  file.commit();
}

/// Throws as `write_atomically` would, but changes no file.
inline void require_writable(const std::filesystem::path& path) { PendingFile(path).write("\n"); }

/// Removes the file that `write_atomically` would replace, if there is one. Throws as that would. If this
/// process then writes the file, it has its old permissions.
void remove_stale(const std::filesystem::path& path);

/// Where a chain of symbolic links ends, whether or not a file is there. Throws InputError for a loop.
std::filesystem::path end_of_links(const std::filesystem::path& path);

}  // namespace rowbench::suite
