rowbench_find_folders(folders)
rowbench_find_sources(sources ${folders})
list(FILTER sources EXCLUDE REGEX "/primitives/[^/]*/gpu\\.cu$")
include(${PROJECT_SOURCE_DIR}/scripts/cmake/GpuParts.cmake)
rowbench_split_gpu_sources(parts)

# The sources with loops over items, which either processor runs, so that with a toolkit they are compiled as CUDA.
set(checking "verify/(compare|folds|inputs|moments|strides)\\.cpp$|primitives/ranges\\.cpp$|(device/gpu|stress/gpu_rig)\\.cu$")
set(faults "planted/([a-z_]+_kernels\\.cpp|gpu_faults\\.cu)$")
set(sparse "primitives/sparse_sum/[a-z_]+\\.cpp$")
set(dense "primitives/[a-z_]+/declaration\\.cpp$")
# No fused multiply-add, so that inputs and answers are the same everywhere; no errno, so that sqrt is inlined.
set(host_options -ffp-contract=off -fno-math-errno)
set(loops ${sources})
list(FILTER loops INCLUDE REGEX "${checking}|${faults}|${sparse}|${dense}")
set(loop_options $<$<CONFIG:Release>:-O3>)
if(ROWBENCH_HAS_CUDA)
  set(loops "")
  foreach(group faults checking sparse dense)
    rowbench_compile_together(sources ${group} ${${group}})
    list(APPEND loops ${${group}})
  endforeach()
  list(JOIN host_options , joined)
  list(APPEND loop_options --fmad=false -Xcompiler=${joined})
  string(REPLACE -O3 "" CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE}") # nvcc takes only one level.
endif()

add_library(rowbench_conformance STATIC ${parts} ${sources})
set_target_properties(rowbench_conformance PROPERTIES POSITION_INDEPENDENT_CODE ON) # For the Python module.
target_include_directories(rowbench_conformance PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/kernels>)
target_compile_definitions(rowbench_conformance PUBLIC ROWBENCH_HAS_CUDA=$<BOOL:${ROWBENCH_HAS_CUDA}>)
list(LENGTH parts part_count)
set_source_files_properties(primitives/built_in.cpp PROPERTIES COMPILE_DEFINITIONS ROWBENCH_GPU_PARTS=${part_count})
target_link_libraries(rowbench_conformance PUBLIC rowbench_reference fmt::fmt PRIVATE rowbench::kernels ZLIB::ZLIB)
rowbench_use_libzip(rowbench_conformance)
if(ROWBENCH_HAS_CUDA)
  target_link_libraries(rowbench_conformance PRIVATE rowbench_baselines)
  target_compile_definitions(rowbench_conformance PRIVATE ROWBENCH_PEERS=$<BOOL:${ROWBENCH_PEERS}>)
  target_compile_options(rowbench_conformance PUBLIC $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${OpenMP_CXX_FLAGS}>)
endif()

# Only the loops and the file readers repay the time that full optimisation takes. The precompiled header is for -O1.
target_compile_options(rowbench_conformance PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${host_options}>"
                       $<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O1>)
set(readers ${sources})
list(FILTER readers INCLUDE REGEX "/(files/(convert|numbers|sparse|npy|matrix_market_(reader|writer))|model/(row_layout|any_layout)|primitives/canonical)\\.cpp$")
set_source_files_properties(${readers} PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
set_source_files_properties(${loops} PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "${loop_options}")
rowbench_set_warnings(rowbench_conformance)
rowbench_precompile_headers(rowbench_conformance)

if(ROWBENCH_TESTS)
  rowbench_add_tests(conformance_tests rowbench_conformance rowbench::kernels)
endif()
