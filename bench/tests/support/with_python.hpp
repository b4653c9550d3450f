// The program, with a Python that has NumPy.
#pragma once

#include <gtest/gtest.h>

#include "bench/tests/support/program.hpp"

namespace rowbench::suite::test {

class WithPython : public testing::Test, public Sandbox {
 protected:
  void SetUp() override {
    for (const char* python : {"python3", "/usr/bin/python3"}) {
      python_ = python;
      write("probe.py", "");
      if (shell(python_ + " -c 'import numpy'").exit_code == 0 &&
          with("list --kernel probe.py").err.find("shared library") == std::string::npos)
        return;
    }
    GTEST_SKIP() << "needs python3-numpy and libpython3-dev";
  }

  Finished with(const std::string& arguments) const {
    return rowbench(arguments, "XDG_CACHE_HOME=cache ROWBENCH_PYTHON=" + python_);
  }

  std::string python_;
};

}  // namespace rowbench::suite::test
