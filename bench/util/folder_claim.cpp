#include "bench/util/folder_claim.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "conformance/model/errors.hpp"

namespace rowbench::suite {

FolderClaim::FolderClaim(const std::filesystem::path& folder) {
  const std::filesystem::path place = folder.empty() ? "." : folder;
  std::filesystem::create_directories(place);
  descriptor_ = open(place.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  // A file system that has no locks is no reason to stop.
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return;
  close(descriptor_);
  throw InputError("another run is writing to " + place.string() + "; wait for it, or give another --out");
}

FolderClaim::~FolderClaim() {
  flock(descriptor_, LOCK_UN);  // A worker that is stuck in the driver still has a copy of the descriptor.
  close(descriptor_);
}

}  // namespace rowbench::suite
