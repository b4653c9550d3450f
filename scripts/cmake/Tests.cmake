# How tests are built, and which of them run side by side.

enable_testing()
include(GoogleTest)

# A test that may use the GPU takes one share of it, and one that must be alone there takes all.
set(CTEST_RESOURCE_SPEC_FILE ${PROJECT_BINARY_DIR}/generated/resources.json)
file(CONFIGURE OUTPUT ${CTEST_RESOURCE_SPEC_FILE} CONTENT
     [[{"version": {"major": 1, "minor": 0}, "local": [{"gpu": [{"id": "0", "slots": 16}]}]}]])
set(shares_gpu RESOURCE_GROUPS gpu:1)

# Each core already has a test. Those of the libraries also lack the program's own setting for idle threads.
set(few_threads ENVIRONMENT OMP_NUM_THREADS=2 ENVIRONMENT_MODIFICATION OMP_WAIT_POLICY=set:passive)

# A GoogleTest program made of tests/*_test.cpp, linked to the libraries that follow its name.
function(rowbench_add_tests target)
  file(GLOB sources CONFIGURE_DEPENDS tests/*_test.cpp)
  add_executable(${target} ${sources})
  target_link_libraries(${target} PRIVATE ${ARGN} fmt::fmt GTest::gmock GTest::gtest_main)
  target_compile_options(${target} PRIVATE -O0) # Tests take longer to optimise than to run.
  rowbench_set_warnings(${target})
  rowbench_precompile_headers(${target} gmock/gmock.h)

  # The costliest start first. While some are alone on the GPU, the long ones that never use it fill the cores.
  set(alone "AloneOnGpu.*:GpuMemory.*")
  set(on_cpu "Each/Shard.*:Mutant.*:Problems.*:PythonFile.*:Simulated*")
  set(common DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 600 ${few_threads})
  gtest_discover_tests(${target} TEST_FILTER ${alone} ${common} COST 200 RESOURCE_GROUPS gpu:16 LABELS gpu)
  gtest_discover_tests(${target} TEST_FILTER "OnGpu.*" ${common} COST 100 ${shares_gpu} LABELS gpu)
  gtest_discover_tests(${target} TEST_FILTER ${on_cpu} ${common} COST 50)
  gtest_discover_tests(${target} TEST_FILTER "-${alone}:OnGpu.*:${on_cpu}" ${common} ${shares_gpu})
endfunction()
