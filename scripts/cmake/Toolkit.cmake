# Looks for a CUDA Toolkit that is new enough. Sets CUDAToolkit_FOUND.

find_package(CUDAToolkit 12.4 QUIET)
if(NOT CUDAToolkit_FOUND)
  if(CUDAToolkit_VERSION)
    message(STATUS "rowbench: ${CUDAToolkit_NVCC_EXECUTABLE} is CUDA ${CUDAToolkit_VERSION}, and 12.4 is needed: "
                   "set CUDAToolkit_ROOT to a newer toolkit")
  endif()
  # CMake would keep to what it found, wherever it was told to look next.
  get_directory_property(remembered CACHE_VARIABLES)
  list(FILTER remembered INCLUDE REGEX "^CUDAToolkit_(BIN_DIR|NVCC_EXECUTABLE|SENTINEL_FILE)$|^CUDA_CUDART$")
  foreach(name IN LISTS remembered)
    unset(${name} CACHE)
  endforeach()
endif()
