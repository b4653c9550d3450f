# libFuzzer programs for the readers. Only the readers are instrumented, so that they build in a minute.

if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  message(FATAL_ERROR "ROWBENCH_FUZZ needs Clang: use cmake --preset fuzz")
endif()

file(GLOB readers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/bench/cases/data_files/*.cpp
     ${PROJECT_SOURCE_DIR}/conformance/model/*.cpp ${PROJECT_SOURCE_DIR}/conformance/device/*.cpp
     ${PROJECT_SOURCE_DIR}/bench/report/json.cpp ${PROJECT_SOURCE_DIR}/bench/util/json_node.cpp)
list(FILTER readers EXCLUDE REGEX "/(dataset|results|catalog)\\.cpp$")
add_library(fuzzed_readers STATIC ${readers})
target_compile_definitions(fuzzed_readers PUBLIC ROWBENCH_HAS_CUDA=0)
target_compile_options(fuzzed_readers PUBLIC -O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined
                                             -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
target_link_options(fuzzed_readers PUBLIC -fsanitize=fuzzer,address,undefined)
target_link_libraries(fuzzed_readers PUBLIC rowbench_reference rowbench_host fmt::fmt nlohmann_json::nlohmann_json
                      ZLIB::ZLIB)
rowbench_use_libzip(fuzzed_readers)

add_custom_target(fuzzers)
foreach(reader npy matrix_market report)
  add_executable(fuzz_${reader} ${reader}.cpp)
  set_target_properties(fuzz_${reader} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(fuzz_${reader} PRIVATE fuzzed_readers)
  add_dependencies(fuzzers fuzz_${reader})
endforeach()
