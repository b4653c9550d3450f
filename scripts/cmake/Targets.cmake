# What the project's own targets have in common.

function(rowbench_set_warnings target)
  # Designated initialisers leave defaulted members out on purpose; GCC 12 sees overlaps inside std::string.
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers>
    $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>
    $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers>)
  if(ROWBENCH_WERROR)
    target_compile_options(${target} PRIVATE
      $<$<COMPILE_LANGUAGE:CXX>:-Werror> $<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>)
  endif()
endfunction()

# Parsing these is half the time that a C++ source takes. Others may follow the target's name.
function(rowbench_precompile_headers target)
  set(headers algorithm chrono cmath deque filesystem fstream functional iostream map memory optional set span
              string vector fmt/format.h ${ARGN})
  list(TRANSFORM headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
  target_precompile_headers(${target} PRIVATE ${headers})
endfunction()

# For sources of a target that is built with -O1, as its precompiled header is.
function(rowbench_optimise)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
endfunction()

# The folders of the current one, but for its tests.
function(rowbench_find_folders result)
  file(GLOB folders LIST_DIRECTORIES ON CONFIGURE_DEPENDS *)
  list(FILTER folders EXCLUDE REGEX "/(tests|[^/]*\\.[a-z]+)$")
  set(${result} ${folders} PARENT_SCOPE)
endfunction()

# The sources in the given folders and below them; CUDA sources only where there is a toolkit.
function(rowbench_find_sources result)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
  if(ROWBENCH_HAS_CUDA)
    list(TRANSFORM ARGN APPEND /*.cu OUTPUT_VARIABLE cuda_patterns)
    list(PREPEND patterns ${cuda_patterns})
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# nvcc takes several seconds over any source, so small ones are compiled together. In the list named `list`, this
# replaces the sources that follow with `name`.cu, which includes them, and sets `name` to that file.
function(rowbench_compile_together list name)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE members)
  list(REMOVE_ITEM ${list} ${members})
  list(TRANSFORM members REPLACE ".+" "#include \"\\0\"\n")
  list(JOIN members "" includes)
  set(file ${CMAKE_CURRENT_BINARY_DIR}/together/${name}.cu)
  file(CONFIGURE OUTPUT ${file} CONTENT "${includes}")
  set(${list} ${file} ${${list}} PARENT_SCOPE)
  set(${name} ${file} PARENT_SCOPE)
endfunction()

# Embeds each file in the target as a string named for it: page.css becomes `namespace`::page_css.
function(rowbench_embed target namespace)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(definitions "")
  foreach(file IN LISTS ARGN)
    cmake_path(GET file FILENAME name)
    string(MAKE_C_IDENTIFIER ${name} name)
    file(READ ${file} contents)
    string(APPEND definitions "extern const std::string_view ${name} = R\"asset(${contents})asset\";\n")
  endforeach()
  string(MAKE_C_IDENTIFIER ${namespace} source)
  file(CONFIGURE OUTPUT generated/${source}.cpp @ONLY CONTENT "#include <string_view>\nnamespace @namespace@ {\n@definitions@}\n")
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated/${source}.cpp)
endfunction()
