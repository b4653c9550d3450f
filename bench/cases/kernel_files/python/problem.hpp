// The two Python sides of a problem: its reference, in a process of its own, and its kernels, in the worker.
#pragma once

#include <nlohmann/json.hpp>

#include "bench/cases/kernel_files/python/function.hpp"

namespace rowbench::suite {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tensor, name, dtype, shape)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Signature, inputs, outputs, bounds, never_negative)

namespace python {

/// From what `describe` in harness.py gives. A worker starts the reference's process when it first asks.
Definition definition_from(const nlohmann::json& described, const std::string& file);

/// Calls a kernel of `file`. With no file, the function's name is one of `peer_names`.
Prepare call_for_problem(const std::string& file, const Function& function, const Definition& problem,
                         Type type);

/// The ways in which the reference itself is timed. NumPy has only the first.
inline constexpr std::array peer_names{"eager", "torch_compile"};

}  // namespace python
}  // namespace rowbench::suite
