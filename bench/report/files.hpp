#pragma once

#include <filesystem>
#include <string_view>

namespace rowbench::suite {

/// Throws InputError.
[[noreturn]] void cannot_write(const std::filesystem::path& path, std::string_view cause);

/// Notes a file that this process reads, so that the functions below refuse it under any name.
void protect_input(const std::filesystem::path& path);

/// Replaces a file in one step, so that a reader sees the old contents or the new, never a part. Keeps its
/// permissions, creates the folders above it, writes through a symbolic link, and refuses a pipe or a device.
/// Throws InputError, naming the file and the cause, and then leaves the old contents.
void write_atomically(const std::filesystem::path& path, std::string_view contents);

/// Throws as `write_atomically` would, but changes no file.
void require_writable(const std::filesystem::path& path);

/// Removes the file that `write_atomically` would replace, if there is one. Throws as that would. If this
/// process then writes the file, it has its old permissions.
void remove_stale(const std::filesystem::path& path);

/// Where a chain of symbolic links ends, whether or not a file is there. Throws InputError for a loop.
std::filesystem::path end_of_links(const std::filesystem::path& path);

}  // namespace rowbench::suite
