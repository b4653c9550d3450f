# The module rowbench._native, which calls the compiled table.
if(NOT ROWBENCH_WHEEL)
  find_program(ROWBENCH_TEST_PYTHON python3)
  set(needs "nanobind, numpy, scipy, pytest, hypothesis")
  execute_process(COMMAND ${ROWBENCH_TEST_PYTHON} -c "import ${needs}" RESULT_VARIABLE missing OUTPUT_QUIET ERROR_QUIET)
  if(NOT missing EQUAL 0)
    message(STATUS "rowbench: the Python package will not be tested; that needs a python3 with ${needs}")
    return()
  endif()
  set(Python_EXECUTABLE ${ROWBENCH_TEST_PYTHON})
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native NOMINSIZE NB_SUPPRESS_WARNINGS native/module.cpp)
target_link_libraries(_native PRIVATE rowbench_compiled)
target_include_directories(_native PRIVATE ${PROJECT_SOURCE_DIR})
# A framework in the same process has a CUDA runtime of its own.
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
set_target_properties(_native PROPERTIES INSTALL_RPATH $ORIGIN/lib/rowbench)
rowbench_set_warnings(_native)
if(ROWBENCH_WHEEL)
  install(TARGETS _native LIBRARY DESTINATION .)
  return()
endif()

# The package is put together in the build folder. Only an installed one has the command.
set(package ${CMAKE_CURRENT_BINARY_DIR}/rowbench)
set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB modules RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/rowbench CONFIGURE_DEPENDS rowbench/*.py)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/rowbench/${module} ${package}/${module} SYMBOLIC)
endforeach()
set(shards 11)
foreach(shard RANGE 1 ${shards})
  add_test(NAME Python.Package/${shard} COMMAND ${Python_EXECUTABLE} -m pytest --quiet -p no:cacheprovider
           ${CMAKE_CURRENT_SOURCE_DIR}/tests --ignore ${CMAKE_CURRENT_SOURCE_DIR}/tests/test_command.py
           --ignore ${CMAKE_CURRENT_SOURCE_DIR}/tests/test_problems.py --ignore ${CMAKE_CURRENT_SOURCE_DIR}/tests/test_manual.py)
  set_tests_properties(Python.Package/${shard} PROPERTIES TIMEOUT 1800 COST 100 ${shares_gpu} ${few_threads})
  set_property(TEST Python.Package/${shard} APPEND PROPERTY ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR} SHARD=${shard}/${shards})
endforeach()
