// cuSPARSE is loaded on first use, so that a program starts on a machine that has only a driver.
#pragma once

#include <cusparse.h>
#include <dlfcn.h>

#include <stdexcept>
#include <string>

namespace rowbench::baselines {

/// Null if it cannot be loaded, and `dlerror` then says why.
inline void* load_cusparse() {
  return dlopen(("libcusparse.so." + std::to_string(CUSPARSE_VER_MAJOR)).c_str(), RTLD_LAZY);
}

inline void* find_in_cusparse(const char* name) {
  void* const library = load_cusparse();
  void* const function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function == nullptr) throw std::runtime_error(dlerror());
  return function;
}

#define ROWBENCH_CUSPARSE(name) reinterpret_cast<decltype(&name)>(find_in_cusparse(#name))

inline void require(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuSPARSE failed: ") +
                             ROWBENCH_CUSPARSE(cusparseGetErrorString)(status));
}

/// One for the process, because making one takes longer than most cases do. Scalars stay on the device, so
/// that nothing synchronises.
class Cusparse {
 public:
  static const Cusparse& on(cudaStream_t stream) {
    static const Cusparse library;
    static const auto set_stream = ROWBENCH_CUSPARSE(cusparseSetStream);
    require(set_stream(library.handle, stream));
    return library;
  }

  cusparseHandle_t handle;
  cusparseMatDescr_t general;
  decltype(&cusparseXcsrgeam2Nnz) count = ROWBENCH_CUSPARSE(cusparseXcsrgeam2Nnz);
  decltype(&cusparseScsrgeam2) add_float = ROWBENCH_CUSPARSE(cusparseScsrgeam2);
  decltype(&cusparseDcsrgeam2) add_double = ROWBENCH_CUSPARSE(cusparseDcsrgeam2);
  decltype(&cusparseScsrgeam2_bufferSizeExt) size_for_float =
      ROWBENCH_CUSPARSE(cusparseScsrgeam2_bufferSizeExt);
  decltype(&cusparseDcsrgeam2_bufferSizeExt) size_for_double =
      ROWBENCH_CUSPARSE(cusparseDcsrgeam2_bufferSizeExt);

 private:
  Cusparse() {
    require(ROWBENCH_CUSPARSE(cusparseCreate)(&handle));
    require(ROWBENCH_CUSPARSE(cusparseSetPointerMode)(handle, CUSPARSE_POINTER_MODE_DEVICE));
    require(ROWBENCH_CUSPARSE(cusparseCreateMatDescr)(&general));
  }
};

#undef ROWBENCH_CUSPARSE

}  // namespace rowbench::baselines
