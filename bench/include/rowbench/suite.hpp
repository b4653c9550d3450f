// The suite, for a program that adds its own implementations or primitives. docs/own-kernels.md describes it.
#pragma once

#include "bench/cli/main.hpp"
#include "conformance/errors.hpp"
#include "conformance/model/catalog.hpp"
