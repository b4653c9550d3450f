rowbench_find_folders(folders)
rowbench_find_sources(sources ${folders})
list(APPEND sources ${CMAKE_CURRENT_SOURCE_DIR}/built_in.cpp)
list(FILTER sources EXCLUDE REGEX "/gpu\\.cu$")
include(${PROJECT_SOURCE_DIR}/scripts/cmake/GpuParts.cmake)
rowbench_split_gpu_sources(parts)

# The sources with loops over items, which either processor runs. With a toolkit, each group is one CUDA source.
set(faults faults/state_kernels.cpp faults/value_kernels.cpp)
set(checking verify/compare.cpp verify/folds.cpp verify/inputs.cpp verify/moments.cpp verify/strides.cpp
             verify/tensor_values.cpp
             primitives/ranges.cpp primitives/normalize/answers.cpp)
set(sparse primitives/sparse_sum/answer.cpp primitives/sparse_sum/operands.cpp)
set(descriptors built_in.cpp)
set(loops ${faults} ${checking} ${sparse} ${descriptors})
# No fused multiply-add, so that inputs and answers are the same everywhere; no errno, so that sqrt is inlined.
set(host_options -ffp-contract=off -fno-math-errno)
set(loop_options $<$<CONFIG:Release>:-O3>)
if(ROWBENCH_HAS_CUDA)
  list(APPEND faults faults/gpu_faults.cu)
  list(APPEND checking device/gpu.cu)
  list(APPEND descriptors primitives/tuned.cu)
  set(loops "")
  foreach(group faults checking sparse descriptors)
    rowbench_compile_together(sources ${group} ${${group}})
    list(APPEND loops ${${group}})
  endforeach()
  list(JOIN host_options , joined)
  list(APPEND loop_options --fmad=false -Xcompiler=${joined})
  string(REPLACE -O3 "" CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE}") # nvcc takes only one level.
endif()

add_library(rowbench_conformance STATIC ${parts} ${sources})
target_compile_definitions(rowbench_conformance PUBLIC ROWBENCH_HAS_CUDA=$<BOOL:${ROWBENCH_HAS_CUDA}>)
list(LENGTH parts part_count)
set_source_files_properties(${descriptors} PROPERTIES COMPILE_DEFINITIONS ROWBENCH_GPU_PARTS=${part_count})
target_link_libraries(rowbench_conformance PUBLIC rowbench_reference rowbench_compiled fmt::fmt)
if(ROWBENCH_HAS_CUDA)
  target_link_libraries(rowbench_conformance PRIVATE rowbench_baselines)
  target_compile_definitions(rowbench_conformance PRIVATE ROWBENCH_PEERS=$<BOOL:${ROWBENCH_PEERS}>)
  target_compile_options(rowbench_conformance PUBLIC $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${OpenMP_CXX_FLAGS}>)
endif()

# Few sources repay the time that full optimisation takes.
target_compile_options(rowbench_conformance PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${host_options}>"
                       $<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O1>)
rowbench_optimise(model/row_layout.cpp model/any_layout.cpp primitives/canonical.cpp)
set_source_files_properties(${loops} PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "${loop_options}")
rowbench_set_warnings(rowbench_conformance)
rowbench_precompile_headers(rowbench_conformance)

if(ROWBENCH_TESTS)
  rowbench_add_tests(conformance_tests rowbench::suite rowbench::kernels)
endif()
