#pragma once

#include "conformance/model/catalog.hpp"

namespace rowbench::suite {

/// The whole rowbench program over the given catalog. Returns the exit code.
int run_program(int argc, char** argv, const Catalog& catalog);

}  // namespace rowbench::suite
