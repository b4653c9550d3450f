#pragma once

#include <filesystem>
#include <memory>

namespace rowbench::suite {

/// The shared library that a .c, .cpp or .cu file compiles to, which is removed with the last copy of the
/// pointer. It is linked each time, from an object that is kept in the user's cache. Throws InputError with
/// the compiler's errors.
std::shared_ptr<const std::filesystem::path> compile_kernel_file(const std::filesystem::path& source);

}  // namespace rowbench::suite
