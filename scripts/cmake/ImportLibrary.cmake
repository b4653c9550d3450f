# Defines the target if the library is installed. Not every distribution ships its CMake package.
function(rowbench_import_library target library header)
  find_path(ROWBENCH_${library}_INCLUDE_DIR ${header})
  find_library(ROWBENCH_${library}_LIBRARY ${library})
  if(ROWBENCH_${library}_INCLUDE_DIR AND ROWBENCH_${library}_LIBRARY AND NOT TARGET ${target})
    add_library(${target} UNKNOWN IMPORTED)
    set_target_properties(${target} PROPERTIES IMPORTED_LOCATION ${ROWBENCH_${library}_LIBRARY}
                                               INTERFACE_INCLUDE_DIRECTORIES ${ROWBENCH_${library}_INCLUDE_DIR})
  endif()
endfunction()
