#pragma once

#include <filesystem>
#include <string>

namespace rowbench::suite {

/// The shared library that a .c, .cpp or .cu file compiles to, in the user's cache. It is compiled only if
/// the file, a header, the compiler or its flags have changed. Throws InputError with the compiler's errors.
std::filesystem::path compile_kernel_file(const std::filesystem::path& source);

}  // namespace rowbench::suite
