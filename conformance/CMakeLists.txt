rowbench_find_folders(folders)
rowbench_find_sources(sources ${folders})
add_library(rowbench_conformance STATIC ${sources})
target_compile_definitions(rowbench_conformance PUBLIC ROWBENCH_HAS_CUDA=$<BOOL:${ROWBENCH_HAS_CUDA}>)
target_link_libraries(rowbench_conformance PUBLIC rowbench_reference fmt::fmt PRIVATE GTest::gtest ZLIB::ZLIB)
# No fused multiply-add, so that inputs and answers are the same on every CPU; no errno, so that sqrt is inlined.
target_compile_options(rowbench_conformance PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off -fno-math-errno>)
if(ROWBENCH_HAS_CUDA)
  target_link_libraries(rowbench_conformance PRIVATE rowbench_baselines)
  # The oracle is C++ that either processor runs. Its wide arithmetic depends on every rounding.
  set(oracle_sources ${sources})
  list(FILTER oracle_sources INCLUDE REGEX "/(folds|device_compare|oracle)\\.cpp$")
  set_source_files_properties(${oracle_sources} PROPERTIES LANGUAGE CUDA
    COMPILE_OPTIONS "--extended-lambda;--fmad=false;-Xcompiler=-ffp-contract=off")
endif()
rowbench_set_warnings(rowbench_conformance)
rowbench_precompile_headers(rowbench_conformance)

if(ROWBENCH_TESTS)
  rowbench_add_tests(conformance_tests rowbench_conformance)
endif()
