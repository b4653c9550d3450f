#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "conformance/check/checker.hpp"

namespace rowbench::suite {
namespace {

/// A path as one word that neither a shell nor the flag parser changes.
std::string as_argument(const std::string& path) {
  std::string word = path.starts_with('-') ? "./" : "";
  for (const char letter : path) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  const bool plain = std::all_of(path.begin(), path.end(), [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("/._-+@").find(static_cast<char>(letter)) != std::string_view::npos;
  });
  return plain ? word : fmt::format("'{}'", word);
}

std::string data_flags(const Workload& workload) {
  if (!workload.given) return "--shape " + workload.shape.name;
  const InputPaths& paths = workload.given->paths;
  std::string flags = "--input";
  for (const std::string& path : paths.inputs) flags += " " + as_argument(path);
  if (paths.axis) flags += fmt::format(" --axis {}", *paths.axis);
  return paths.offsets.empty() ? flags : flags + " --offsets " + as_argument(paths.offsets);
}

std::string implementation_flags(const Implementation& implementation) {
  if (implementation.file.empty()) return "--impl " + implementation.name;
  const bool has_its_stem = std::filesystem::path(implementation.file).stem() == implementation.name;
  return "--kernel " + as_argument(implementation.file) +
         (has_its_stem ? "" : " --kernel-name " + implementation.name);
}

}  // namespace

std::string repeat_command(const Case& subject, const CheckOptions& options) {
  const Workload& workload = subject.workload;
  const bool on_gpu = subject.implementation->processor == Processor::gpu;
  const auto& problem = workload.primitive->definition;
  const bool is_apart = problem && problem->file != subject.implementation->file;
  return fmt::format("{} check{} --primitive {} --variant {} --type {} {} {} --seed {}{}", options.program,
                     is_apart ? " --problem " + as_argument(problem->file) : "", workload.primitive->name,
                     workload.variant->name, name_of(workload.type), data_flags(workload),
                     implementation_flags(*subject.implementation), options.seed,
                     on_gpu ? fmt::format(" --device {}", options.gpu.value_or(0)) : "");
}

}  // namespace rowbench::suite
