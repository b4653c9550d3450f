#pragma once

#include <filesystem>

namespace rowbench::suite {

/// Keeps other runs on this host out of a folder for as long as it lives. It leaves no file behind.
class FolderClaim {
 public:
  /// Makes the folder if need be. Throws InputError if another run holds it.
  explicit FolderClaim(const std::filesystem::path& folder);
  FolderClaim(const FolderClaim&) = delete;
  FolderClaim& operator=(const FolderClaim&) = delete;
  ~FolderClaim();

 private:
  int descriptor_;
};

}  // namespace rowbench::suite
