#pragma once

#include "conformance/model/catalog.hpp"

namespace rowbench::suite {

class Platform;

/// The whole rowbench program over the given catalog. Returns the exit code.
int run_program(int argc, char** argv, const Catalog& catalog);
/// With other GPUs for `qualify` than those that CUDA sees.
int run_program(int argc, char** argv, const Catalog& catalog, const Platform& platform);

}  // namespace rowbench::suite
