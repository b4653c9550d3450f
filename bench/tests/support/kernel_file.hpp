// A user's kernel file, and the program run on it with a cache of its own.
#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "bench/tests/support/program.hpp"

namespace rowbench::suite::test {

/// A right maximum of each row, which ends with the given statements.
inline std::string row_maxima(const std::string& ending = "", const std::string& description = "") {
  return fmt::format(R"(#include <rowbench/kernel.h>
ROWBENCH_KERNEL void rowbench_describe(rowbench_description* own) {{ {} }}
ROWBENCH_KERNEL int rowbench_transform_reduce_max_i32(const rowbench_call* call) {{
  const int32_t* x = (const int32_t*)call->inputs[0];
  int32_t* out = (int32_t*)call->outputs[0];
  for (int64_t row = 0; row < call->rows; ++row) {{
    out[row] = INT32_MIN;
    for (int64_t i = rowbench_row_begin(call, row); i < rowbench_row_begin(call, row + 1); ++i)
      if (x[i] > out[row]) out[row] = x[i];
  }}
  {}
  return 0;
}}
)",
                     description, ending);
}

class KernelFile : public testing::Test, public Sandbox {
 protected:
  Finished with(const std::string& arguments, const std::string& variables = "") const {
    return rowbench(arguments, "XDG_CACHE_HOME=cache " + variables);
  }
  Finished check(const std::string& arguments, const std::string& variables = "") const {
    return with("check --cpu-only --shape 3x5,2+0+70 --kernel " + arguments, variables);
  }
};

}  // namespace rowbench::suite::test
