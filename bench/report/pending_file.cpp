#include "bench/report/pending_file.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "bench/report/files.hpp"

namespace rowbench::suite {

namespace fs = std::filesystem;

PendingFile::PendingFile(const fs::path& destination) {
  std::error_code error;
  if (!destination.has_filename() || fs::is_other(destination, error))
    cannot_write(destination, "it is not a file");
  destination_ = fs::weakly_canonical(fs::absolute(end_of_links(destination)), error);
  if (error) cannot_write(destination, error.message());
  require_writable(destination_);
  std::string folder = destination_.parent_path() / ".rowbench-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) cannot_write(destination, std::strerror(errno));
  folder_ = folder;
}

PendingFile::~PendingFile() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

void PendingFile::commit() const {
  std::error_code error;
  if (const fs::file_status old = fs::status(destination_, error); fs::exists(old)) {
    fs::permissions(draft(), old.permissions(),
                    error);  // Some file systems have none, which is no reason to stop.
  }
  if (fs::rename(draft(), destination_, error); error) cannot_write(destination_, error.message());
}

}  // namespace rowbench::suite
