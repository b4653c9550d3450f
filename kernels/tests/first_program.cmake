# first_program_test.cu is built as a PyTorch extension would be, and beside a rival for each of the library's functions.

file(GLOB_RECURSE headers CONFIGURE_DEPENDS include/*)
set(names "")
foreach(header IN LISTS headers)
  file(READ ${header} text)
  string(REGEX MATCHALL "\n(__device__|__host__|\\[\\[nodiscard|auto|cudaError_t|inline|Zip<)[^(=\n]* [a-z][a-z_]*\\(" starts "${text}")
  string(REGEX MATCHALL "[a-z_]+\\(" found "${starts}")
  list(APPEND names ${found})
endforeach()
list(REMOVE_DUPLICATES names)
list(TRANSFORM names REPLACE "(.*)\\(" "RIVAL(\\1)\n")
list(JOIN names "" rivals)
file(CONFIGURE OUTPUT generated/rivals.inc CONTENT "${rivals}")

set_source_files_properties(tests/first_program_test.cu PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/generated
  COMPILE_OPTIONS -Xcompiler=-Wmissing-field-initializers
  COMPILE_DEFINITIONS
  "__CUDA_NO_HALF_OPERATORS__;__CUDA_NO_HALF_CONVERSIONS__;__CUDA_NO_BFLOAT16_CONVERSIONS__;__CUDA_NO_HALF2_OPERATORS__")

add_test(NAME Misuse.GetsOneClearLine COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tests/misuse_test.sh ${CMAKE_CUDA_COMPILER})
