// What a kernel file offers, whatever its language.
#pragma once

#include <string>

#include <rowbench/kernel.h>

#include "conformance/model/implementation.hpp"

namespace rowbench::suite {

struct Offer {
  std::string primitive;
  Implementation implementation;
};

/// Throws InputError in a build without it.
void require_cuda_for(const std::string& file);

/// As yet with no calls. Throws InputError.
Implementation described(const std::string& file, const std::string& name, const rowbench_description& own);

}  // namespace rowbench::suite
