#include "bench/report/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "conformance/errors.hpp"

namespace rowbench::suite {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_write(const fs::path& path, std::error_code cause) {
  suite::cannot_write(path, cause.message());
}

fs::path file_at(const fs::path& path) {
  if (std::error_code ignored; fs::is_other(path, ignored)) suite::cannot_write(path, "it is not a file");
  return end_of_links(path);
}

/// Writes a temporary file beside `path`, and returns its name.
fs::path write_beside(const fs::path& path, std::string_view contents) {
  std::error_code error;
  if (fs::is_directory(path, error)) cannot_write(path, std::make_error_code(std::errc::is_a_directory));
  if (fs::create_directories(fs::absolute(path).parent_path(), error); error) cannot_write(path, error);
  fs::path temporary = fmt::format("{}.{}.tmp", path.string(), getpid());
  std::FILE* file = std::fopen(temporary.c_str(), "wb");
  if (file == nullptr) cannot_write(path, {errno, std::generic_category()});
  const bool written = contents.empty() || std::fwrite(contents.data(), contents.size(), 1, file) == 1;
  if (std::fclose(file) == 0 && written) return temporary;
  const std::error_code cause(errno, std::generic_category());
  fs::remove(temporary, error);
  cannot_write(path, cause);
}

}  // namespace

void cannot_write(const fs::path& path, std::string_view cause) {
  throw InputError(fmt::format("cannot write {}: {}", path.string(), cause));
}

fs::path end_of_links(const fs::path& path) {
  constexpr int most_links = 40;  // Linux's own limit.
  fs::path end = path;
  std::error_code error;
  for (int links = 0; fs::is_symlink(end, error); ++links) {
    if (links == most_links)
      cannot_write(path, std::make_error_code(std::errc::too_many_symbolic_link_levels));
    end = end.parent_path() / fs::read_symlink(end);
  }
  return end;
}

void write_atomically(const fs::path& path, std::string_view contents) {
  const fs::path file = file_at(path), temporary = write_beside(file, contents);
  std::error_code error, ignored;
  if (fs::rename(temporary, file, error); !error) return;
  fs::remove(temporary, ignored);
  cannot_write(path, error);
}

void require_writable(const fs::path& path) { fs::remove(write_beside(file_at(path), "\n")); }

void remove_stale(const fs::path& path) {
  require_writable(path);
  std::error_code error;
  if (fs::remove(file_at(path), error); error) cannot_write(path, error);
}

}  // namespace rowbench::suite
