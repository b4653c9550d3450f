# The library's GPU tests, compiled as C++ and run on the CPU under sanitizers.

set(ROWBENCH_EMULATED_HEADERS ${PROJECT_SOURCE_DIR}/kernels/include CACHE PATH "The library that the emulator runs")
mark_as_advanced(ROWBENCH_EMULATED_HEADERS)
file(GLOB_RECURSE headers RELATIVE ${ROWBENCH_EMULATED_HEADERS} CONFIGURE_DEPENDS ${ROWBENCH_EMULATED_HEADERS}/*)
set(rewritten "")
foreach(header IN LISTS headers)
  set(from ${ROWBENCH_EMULATED_HEADERS}/${header})
  set(to ${CMAKE_CURRENT_BINARY_DIR}/library/${header})
  cmake_path(GET to PARENT_PATH folder)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${to} DEPENDS ${from} for_cpu.sed VERBATIM COMMENT ""
    COMMAND sed -E -f ${CMAKE_CURRENT_SOURCE_DIR}/for_cpu.sed -e "1i #line 1 \"${from}\"" ${from} > ${to})
  list(APPEND rewritten ${to})
endforeach()
add_custom_target(emulated_library DEPENDS ${rewritten})

add_library(rowbench_emulator OBJECT fiber.cpp runtime.cpp scheduler.cpp)
target_compile_features(rowbench_emulator PUBLIC cxx_std_20)
list(TRANSFORM CUDAToolkit_INCLUDE_DIRS APPEND /cccl OUTPUT_VARIABLE cccl)
if(TARGET CCCL::CCCL)
  set(cccl $<TARGET_PROPERTY:CCCL::CCCL,INTERFACE_INCLUDE_DIRECTORIES>)
endif()
target_include_directories(rowbench_emulator SYSTEM PUBLIC include ${cccl} ${CUDAToolkit_INCLUDE_DIRS})
rowbench_set_warnings(rowbench_emulator)

# These two test nvcc, and this one needs billions of items.
file(GLOB sources CONFIGURE_DEPENDS ../*_test.cu)
list(FILTER sources EXCLUDE REGEX "/(constant_operators|first_program|huge)_test")
set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)
add_executable(kernel_emulated_tests emulator_test.cpp ${sources})
add_dependencies(kernel_emulated_tests emulated_library)
target_include_directories(kernel_emulated_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/library ${PROJECT_SOURCE_DIR})
target_link_libraries(kernel_emulated_tests PRIVATE rowbench_emulator GTest::gtest_main)
target_compile_definitions(kernel_emulated_tests PRIVATE ROWBENCH_PORTABLE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
# Thrust binds references to null. The checks of scopes and of pointers' sums would double the time.
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-sanitize=null,pointer-overflow
               -fno-sanitize-address-use-after-scope)
target_compile_options(kernel_emulated_tests PRIVATE ${sanitizers} -O1 -fno-strict-aliasing -ffp-contract=off -w)
target_link_options(kernel_emulated_tests PRIVATE ${sanitizers})
target_precompile_headers(kernel_emulated_tests PRIVATE device.hpp <cuda_bf16.h> <cuda/std/cmath> <gtest/gtest.h> <random>
                          <thrust/iterator/transform_iterator.h> <thrust/iterator/zip_iterator.h>)
gtest_discover_tests(kernel_emulated_tests DISCOVERY_MODE PRE_TEST TEST_PREFIX Emulated. PROPERTIES TIMEOUT 300 LABELS emulated)
