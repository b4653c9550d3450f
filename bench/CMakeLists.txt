# Looks at git on every build, and rewrites the header only when the commit changes.
list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
add_custom_target(rowbench_stamp
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/generated/stamp.hpp
          -DVERSION=${PROJECT_VERSION} "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
          "-DARCHITECTURES=${architectures}" -P ${PROJECT_SOURCE_DIR}/scripts/cmake/Stamp.cmake
  BYPRODUCTS generated/stamp.hpp VERBATIM)

rowbench_find_folders(folders)
rowbench_find_sources(sources ${folders})
if(ROWBENCH_HAS_CUDA)
  file(GLOB_RECURSE on_gpu RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cu)
  rowbench_compile_together(sources on_gpu ${on_gpu})
else()
  list(APPEND sources without_cuda.cpp)
endif()
add_library(rowbench_suite STATIC ${sources})
add_library(rowbench::suite ALIAS rowbench_suite)
add_dependencies(rowbench_suite rowbench_stamp)
target_include_directories(rowbench_suite PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(rowbench_suite PUBLIC rowbench_conformance nlohmann_json::nlohmann_json
                                     PRIVATE rowbench::kernels GTest::gtest benchmark::benchmark CLI11::CLI11
                                             PCRE2::8BIT ZLIB::ZLIB ${CMAKE_DL_LIBS})
rowbench_use_libzip(rowbench_suite)
# Nothing in here is timed, and -O3 doubles its compile time. Under the sanitizers, -O1 nearly does.
target_compile_options(rowbench_suite PRIVATE $<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O1>
                       $<$<CONFIG:Sanitize>:-O0>)
file(GLOB readers cases/data_files/*.cpp)
rowbench_optimise(${readers})
if(ROWBENCH_HAS_CUDA)
  target_link_libraries(rowbench_suite PUBLIC rowbench::kernels)
endif()
rowbench_set_warnings(rowbench_suite)
rowbench_precompile_headers(rowbench_suite)

file(GLOB assets CONFIGURE_DEPENDS render/page/assets/*)
rowbench_embed(rowbench_suite rowbench::suite::page::assets ${assets})
rowbench_embed(rowbench_suite rowbench::suite::assets ${CMAKE_CURRENT_SOURCE_DIR}/qualify/baselines.json
               ${PROJECT_SOURCE_DIR}/kernels/include/rowbench/kernel.h)
set(package ${PROJECT_SOURCE_DIR}/python/rowbench)
file(GLOB modules CONFIGURE_DEPENDS ${package}/judge/[a-z]*.py)
rowbench_embed(rowbench_suite rowbench::suite::python::assets ${modules} ${package}/declarations.py ${package}/problems.py)

add_executable(rowbench main.cpp)
set_target_properties(rowbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(rowbench PRIVATE rowbench::suite)
# The program loads cuSPARSE on first use. Only a library that it needs from the start is bundled.
target_link_options(rowbench PRIVATE LINKER:$<IF:$<BOOL:${ROWBENCH_BUNDLE_CUDA}>,--no-as-needed,--as-needed>)
rowbench_set_warnings(rowbench)

if(ROWBENCH_TESTS)
  add_subdirectory(tests/support)
  rowbench_add_tests(bench_tests rowbench_test_support rowbench::kernels)
endif()
if(ROWBENCH_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
