# The kernels need CCCL 3 (Thrust, CUB and libcu++), which CUDA 12 lacks. It is installed with the package, because
# the toolkit that counts is the user's.

# With such a toolkit, gives whatever links to an interface target an installed CCCL, or else a fetched one.
function(rowbench_pass_on_cccl target)
  if(NOT CMAKE_CUDA_COMPILER_LOADED OR CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    return()
  endif()
  if(NOT TARGET CCCL::CCCL)
    find_package(CCCL 3 CONFIG QUIET)
  endif()
  if(NOT TARGET CCCL::CCCL)
    message(STATUS "rowbench: CUDA ${CMAKE_CUDA_COMPILER_VERSION} has no CCCL 3, and none is installed; fetching v3.0.1")
    include(FetchContent)
    FetchContent_Declare(CCCL GIT_REPOSITORY https://github.com/NVIDIA/cccl.git GIT_TAG v3.0.1 GIT_SHALLOW ON)
    FetchContent_MakeAvailable(CCCL)
  endif()
  target_link_libraries(${target} INTERFACE $<BUILD_INTERFACE:CCCL::CCCL>)
endfunction()
