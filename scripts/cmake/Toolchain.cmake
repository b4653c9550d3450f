# Chooses the compilers and the GPU architectures. Sets ROWBENCH_HAS_CUDA.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_program(ROWBENCH_CCACHE ccache)
if(ROWBENCH_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  # Without these settings ccache passes over every source that has a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${ROWBENCH_CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${ROWBENCH_CCACHE})
endif()

# The architectures of the GPUs that are present; without one, sm_90 and PTX that runs from sm_75 up.
function(rowbench_default_architectures result)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE answer RESULT_VARIABLE status ERROR_QUIET TIMEOUT 30)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" present "${answer}")
  list(TRANSFORM present REPLACE "\\." "")
  list(REMOVE_DUPLICATES present)
  list(FILTER present EXCLUDE REGEX "^([1-6][0-9]|7[0-4])$") # The kernels start at sm_75
  if(status EQUAL 0 AND present)
    set(${result} ${present} PARENT_SCOPE)
  else()
    set(${result} 90-real 75-virtual PARENT_SCOPE)
  endif()
endfunction()

# scripts/run passes ROWBENCH_NO_GPU_HERE where there is no GPU. It holds for that one configuration, and not for a
# build that has GPU code already or was told to have it.
set(leaves_out_gpu_code OFF)
if(ROWBENCH_NO_GPU_HERE AND ROWBENCH_CUDA STREQUAL "AUTO" AND NOT CMAKE_CUDA_COMPILER
   AND NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(leaves_out_gpu_code ON)
endif()
unset(ROWBENCH_NO_GPU_HERE CACHE)

set(ROWBENCH_HAS_CUDA OFF CACHE INTERNAL "scripts/setup.sh reads it")
if(ROWBENCH_CUDA AND NOT leaves_out_gpu_code)
  include(Toolkit)
  if(CUDAToolkit_FOUND)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
      rowbench_default_architectures(architectures)
      set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "CUDA architectures")
    endif()
    enable_language(CUDA)
    set_property(CACHE ROWBENCH_HAS_CUDA PROPERTY VALUE ON)
  elseif(NOT ROWBENCH_CUDA STREQUAL "AUTO")
    message(FATAL_ERROR "ROWBENCH_CUDA is ON, but no CUDA Toolkit from 12.4 up was found: set CUDAToolkit_ROOT")
  endif()
endif()

if(ROWBENCH_HAS_CUDA)
  message(STATUS "rowbench: CUDA ${CUDAToolkit_VERSION}, architectures ${CMAKE_CUDA_ARCHITECTURES}")
elseif(NOT leaves_out_gpu_code)
  message(STATUS "rowbench: building without a CUDA Toolkit, so with the CPU implementations only")
endif()
