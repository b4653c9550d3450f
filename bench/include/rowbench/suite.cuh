// <rowbench/suite.hpp> for CUDA sources, with `device_rows`, `library_call`, `require` and CUDA's 16-bit
// floats.
#pragma once

#include <rowbench/suite.hpp>

#include "conformance/primitives/on_gpu.cuh"
