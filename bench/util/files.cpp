#include "bench/util/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <map>
#include <optional>
#include <utility>

#include "conformance/model/errors.hpp"

namespace rowbench::suite {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_write(const fs::path& path, std::error_code cause) {
  suite::cannot_write(path, cause.message());
}

using Status = struct stat;

/// What this process knows of its files.
struct Known {
  std::multimap<ino_t, fs::path> inputs;
  std::map<fs::path, Status> removed;
};
Known& known() {
  static Known files;
  return files;
}

ino_t inode_of(const fs::path& path) {
  Status status{};
  return stat(path.c_str(), &status) == 0 ? status.st_ino : 0;
}

fs::path file_at(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_other(path, ignored)) suite::cannot_write(path, "it is not a file");
  for (auto [input, end] = known().inputs.equal_range(inode_of(path)); input != end; ++input) {
    if (fs::equivalent(path, input->second, ignored))
      suite::cannot_write(path, fmt::format("it would replace the input {}", input->second.string()));
  }
  return end_of_links(path);
}

/// Of the file that is there, or was until `remove_stale`.
std::optional<Status> status_of(const fs::path& path) {
  if (Status status{}; stat(path.c_str(), &status) == 0) return status;
  const auto removed = known().removed.find(path);
  return removed != known().removed.end() ? std::optional(removed->second) : std::nullopt;
}

/// Nobody can open it who could not open the file that it is to replace.
std::FILE* create_like(const fs::path& path, const std::optional<Status>& old) {
  unlink(path.c_str());
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? 0600 : 0666);
  if (file >= 0 && old) {
    const bool keeps_group =
        fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, -1, old->st_gid) == 0;
    fchmod(file, old->st_mode & (keeps_group ? 0777 : 0707));
  }
  return file >= 0 ? fdopen(file, "wb") : nullptr;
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

void protect_input(const fs::path& path) { known().inputs.emplace(inode_of(path), path); }

PendingFile::PendingFile(const fs::path& path)
    : destination_(file_at(path)), draft_(fmt::format("{}.{}.tmp", destination_.string(), getpid())) {
  std::error_code error;
  if (fs::is_directory(path, error) || !path.has_filename())
    cannot_write(path, std::make_error_code(std::errc::is_a_directory));
  if (fs::create_directories(fs::absolute(destination_).parent_path(), error); error)
    cannot_write(path, error);
  file_ = create_like(draft_, status_of(destination_));
  if (file_ == nullptr) cannot_write(path, std::strerror(errno));
}

PendingFile::~PendingFile() {
  if (file_ != nullptr) std::fclose(file_);
  unlink(draft_.c_str());
}

void PendingFile::write(std::string_view contents) const {
  if (contents.empty()) return;
  if (std::fwrite(contents.data(), contents.size(), 1, file_) != 1 || std::fflush(file_) != 0)
    cannot_write(destination_, std::strerror(errno));
}

void PendingFile::commit() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0 ||
      std::rename(draft_.c_str(), destination_.c_str()) != 0)
    cannot_write(destination_, std::strerror(errno));
}

void remove_stale(const fs::path& path) {
  require_writable(path);
  const fs::path file = file_at(path);
  if (const std::optional<Status> status = status_of(file)) known().removed[file] = *status;
  std::error_code error;
  if (fs::remove(file, error); error) cannot_write(path, error);
}

}  // namespace rowbench::suite
