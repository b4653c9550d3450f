#include "conformance/check/arithmetic_guard.hpp"

#include <cfenv>

namespace rowbench::suite {

void ArithmeticGuard::restore() const {
  if (!is_needed_) return;
  std::fesetenv(FE_DFL_ENV);  // LLVM's OpenMP ends a region by giving the caller its earlier mode back.
#pragma omp parallel
  std::fesetenv(FE_DFL_ENV);
}

}  // namespace rowbench::suite
