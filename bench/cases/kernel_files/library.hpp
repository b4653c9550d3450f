#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include <rowbench/kernel.h>

#include "bench/run/workers/supervisor.hpp"
#include "conformance/model/implementation.hpp"

namespace rowbench::suite {

/// A shared library written against <rowbench/kernel.h>. Only workers load it, since loading runs its code.
class KernelLibrary {
 public:
  /// Looks at it in a worker. Throws InputError, about `file`, if it cannot be loaded.
  KernelLibrary(std::shared_ptr<const std::filesystem::path> path, const std::string& file,
                const Supervision& loading);

  const std::filesystem::path& path() const { return *path_; }
  const rowbench_description& description() const { return description_; }
  /// Its functions that are named as kernels are, rightly or not.
  const std::vector<std::string>& functions() const { return functions_; }
  Prepare call_of(const std::string& function, Processor processor) const;

 private:
  std::shared_ptr<const std::filesystem::path> path_;
  rowbench_description description_{};
  std::vector<std::string> functions_;
};

}  // namespace rowbench::suite
