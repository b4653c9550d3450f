#pragma once

#include <cfenv>

#include "conformance/model/implementation.hpp"

namespace rowbench::suite {

/// A user's code may leave the host's threads flushing subnormals, or rounding another way; so does loading a
/// library that was linked with -ffast-math. Inputs, answers and comparisons would then share its fault.
class ArithmeticGuard {
 public:
  explicit ArithmeticGuard(const Implementation& implementation)
      : is_needed_(implementation.role == Role::user &&
                   (implementation.processor == Processor::cpu || !implementation.file.empty())) {}
  ArithmeticGuard(const ArithmeticGuard&) = delete;
  ArithmeticGuard& operator=(const ArithmeticGuard&) = delete;
  ~ArithmeticGuard() { restore(); }

  /// It wakes every thread, and so belongs outside any timed region.
  void restore() const {
    if (!is_needed_) return;
    std::fesetenv(FE_DFL_ENV);  // LLVM's OpenMP ends a region by giving the caller its earlier mode back.
#pragma omp parallel
    std::fesetenv(FE_DFL_ENV);
  }

 private:
  bool is_needed_;
};

}  // namespace rowbench::suite
