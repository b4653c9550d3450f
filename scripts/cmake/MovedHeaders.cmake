# Include paths that were once installed keep working: each becomes a generated header that includes its successors.
# Sets ROWBENCH_MOVED_KERNELS and ROWBENCH_MOVED_SUITE to the two include roots.

set(ROWBENCH_MOVED_KERNELS ${PROJECT_BINARY_DIR}/moved-headers/kernels)
set(ROWBENCH_MOVED_SUITE ${PROJECT_BINARY_DIR}/moved-headers/suite)

block()
  set(table ${CMAKE_CURRENT_LIST_DIR}/moved_headers.txt)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
  file(STRINGS ${table} lines REGEX "^[^#]")
  foreach(line IN LISTS lines)
    string(REPLACE " " ";" successors ${line})
    list(POP_FRONT successors moved)
    list(TRANSFORM successors REPLACE ".+" "#include <\\0>")
    list(JOIN successors "\n" includes)
    set(include_root ${ROWBENCH_MOVED_SUITE})
    if(moved MATCHES "^rowbench/")
      set(include_root ${ROWBENCH_MOVED_KERNELS})
    endif()
    file(CONFIGURE OUTPUT ${include_root}/${moved} CONTENT "#pragma once\n${includes}\n")
  endforeach()
endblock()
