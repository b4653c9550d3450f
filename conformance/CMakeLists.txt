rowbench_find_folders(folders)
rowbench_find_sources(sources ${folders})
list(FILTER sources EXCLUDE REGEX "/primitives/[^/]*/gpu\\.cu$")
include(${PROJECT_SOURCE_DIR}/scripts/cmake/GpuParts.cmake)
rowbench_split_gpu_sources(parts)

add_library(rowbench_conformance STATIC ${parts} ${sources})
target_include_directories(rowbench_conformance PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/kernels>)
target_compile_definitions(rowbench_conformance PUBLIC ROWBENCH_HAS_CUDA=$<BOOL:${ROWBENCH_HAS_CUDA}>)
list(LENGTH parts part_count)
set_source_files_properties(primitives/built_in.cpp PROPERTIES COMPILE_DEFINITIONS ROWBENCH_GPU_PARTS=${part_count})
target_link_libraries(rowbench_conformance PUBLIC rowbench_reference fmt::fmt PRIVATE rowbench::kernels ZLIB::ZLIB)
rowbench_use_libzip(rowbench_conformance)

# These sources hold the loops over items, which either processor runs. No fused multiply-add, so that inputs and
# answers are the same everywhere; no errno, so that sqrt is inlined.
set(loops ${sources})
list(FILTER loops INCLUDE REGEX "/(planted/[a-z_]+_kernels|verify/(compare|folds|inputs)|primitives/(ranges|[a-z_]+/[a-z_]+))\\.cpp$")
set(host_options -ffp-contract=off -fno-math-errno)
target_compile_options(rowbench_conformance PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${host_options}>"
                       $<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O1>)
# The rest is not worth the time that optimising it fully would take.
set(hot ${sources})
list(FILTER hot INCLUDE REGEX "/(files/(convert|numbers|sparse|npy|matrix_market_(reader|writer))|model/row_layout)\\.cpp$")
set_source_files_properties(${hot} ${loops} PROPERTIES SKIP_PRECOMPILE_HEADERS ON) # It is for one level alone.
set_source_files_properties(${hot} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
set_source_files_properties(${loops} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
if(ROWBENCH_HAS_CUDA)
  target_link_libraries(rowbench_conformance PRIVATE rowbench_baselines)
  target_compile_definitions(rowbench_conformance PRIVATE ROWBENCH_PEERS=$<BOOL:${ROWBENCH_PEERS}>)
  list(JOIN host_options , host_options)
  set_source_files_properties(${loops} PROPERTIES LANGUAGE CUDA COMPILE_OPTIONS "--fmad=false;-Xcompiler=${host_options}")
  target_compile_options(rowbench_conformance PUBLIC $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=${OpenMP_CXX_FLAGS}>)
endif()
rowbench_set_warnings(rowbench_conformance)
rowbench_precompile_headers(rowbench_conformance)

if(ROWBENCH_TESTS)
  rowbench_add_tests(conformance_tests rowbench_conformance)
endif()
