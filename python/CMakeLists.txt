# The module rowbench._native, which calls the implementations that the program has.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native NOMINSIZE NB_SUPPRESS_WARNINGS native/module.cpp native/operation.cpp)
target_link_libraries(_native PRIVATE rowbench_conformance)
# A framework in the same process has a CUDA runtime of its own.
target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
set_target_properties(_native PROPERTIES INSTALL_RPATH $ORIGIN/lib/rowbench)
rowbench_set_warnings(_native)
install(TARGETS _native LIBRARY DESTINATION .)
