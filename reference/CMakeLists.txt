add_library(rowbench_reference INTERFACE)
target_include_directories(rowbench_reference INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_features(rowbench_reference INTERFACE cxx_std_20)

if(ROWBENCH_TESTS)
  rowbench_add_tests(reference_tests rowbench_reference)
endif()
