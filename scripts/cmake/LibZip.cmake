# Defines libzip::zip if libzip is installed. Not every distribution ships its CMake package.

find_path(ROWBENCH_LIBZIP_INCLUDE_DIR zipconf.h)
find_library(ROWBENCH_LIBZIP_LIBRARY zip)
if(ROWBENCH_LIBZIP_INCLUDE_DIR AND ROWBENCH_LIBZIP_LIBRARY AND NOT TARGET libzip::zip)
  add_library(libzip::zip UNKNOWN IMPORTED)
  set_target_properties(libzip::zip PROPERTIES IMPORTED_LOCATION ${ROWBENCH_LIBZIP_LIBRARY}
                                               INTERFACE_INCLUDE_DIRECTORIES ${ROWBENCH_LIBZIP_INCLUDE_DIR})
endif()
