// The suite, for a program that adds its own implementations or primitives. docs/extending.md and
// docs/extending.md describe it.
#pragma once

#include "bench/cli/main.hpp"
#include "conformance/primitives/scan/variants.hpp"
#include "conformance/primitives/sparse_sum/variants.hpp"
#include "conformance/primitives/transform/variants.hpp"
#include "conformance/primitives/transform_reduce/variants.hpp"
#include "conformance/primitives/tuple_scan/variants.hpp"
