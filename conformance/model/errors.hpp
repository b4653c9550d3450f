#pragma once

#include <stdexcept>

namespace rowbench::suite {

/// Bad usage or bad input. The message names the cause, and the program exits with 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A mistake in a user's problem, which shows only once its reference runs. It ends the whole run.
struct UnfitProblem : InputError {
  using InputError::InputError;
};

/// An implementation gave a wrong result.
struct WrongResult : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Its outputs, as opposed to anything around them, are not what they should be.
struct WrongValues : WrongResult {
  using WrongResult::WrongResult;
};

/// A CUDA call failed. The process may be unable to use the GPU again.
struct GpuError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The case cannot run on this machine, which is neither a pass nor a failure.
struct Skip : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace rowbench::suite
