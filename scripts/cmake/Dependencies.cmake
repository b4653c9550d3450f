# Installed packages come first; a pinned release is fetched only for one that is missing.
# Sets ROWBENCH_FETCHED to those that were fetched.

include(FetchContent)
include(ImportLibrary)
set(ROWBENCH_FETCHED "")

macro(rowbench_fetch package repository tag)
  message(STATUS "rowbench: no usable ${package} is installed; fetching ${tag}")
  FetchContent_Declare(${package} GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag}
                       GIT_SHALLOW ON SYSTEM)
  FetchContent_MakeAvailable(${package})
  list(APPEND ROWBENCH_FETCHED ${package})
endmacro()

macro(rowbench_require package version repository tag)
  find_package(${package} ${version} CONFIG QUIET)
  if(NOT ${package}_FOUND)
    rowbench_fetch(${package} ${repository} ${tag})
  endif()
endmacro()

set(BENCHMARK_ENABLE_TESTING OFF)
set(BENCHMARK_ENABLE_INSTALL OFF)
set(INSTALL_GTEST OFF)

rowbench_require(GTest 1.12 google/googletest v1.14.0)
rowbench_require(benchmark 1.7 google/benchmark v1.8.3)
rowbench_require(nlohmann_json 3.11 nlohmann/json v3.11.3)
rowbench_require(CLI11 2.1 CLIUtils/CLI11 v2.4.1)
rowbench_require(fmt 9 fmtlib/fmt 9.1.0)
find_package(OpenMP REQUIRED COMPONENTS CXX)

find_package(ZLIB QUIET)
if(NOT ZLIB_FOUND)
  set(ZLIB_BUILD_EXAMPLES OFF CACHE BOOL "Build zlib's examples")
  set(SKIP_INSTALL_ALL ON)
  rowbench_fetch(ZLIB madler/zlib v1.3.1)
  add_library(ZLIB::ZLIB ALIAS zlibstatic)
endif()

rowbench_import_library(PCRE2::8BIT pcre2-8 pcre2.h)
if(NOT TARGET PCRE2::8BIT)
  set(PCRE2_BUILD_PCRE2GREP OFF CACHE BOOL "Build pcre2grep")
  set(PCRE2_BUILD_TESTS OFF CACHE BOOL "Build PCRE2's tests")
  set(CMAKE_SKIP_INSTALL_RULES ON)
  rowbench_fetch(PCRE2 PCRE2Project/pcre2 pcre2-10.44)
  unset(CMAKE_SKIP_INSTALL_RULES)
  file(TOUCH ${pcre2_BINARY_DIR}/cmake_install.cmake)
  add_library(PCRE2::8BIT ALIAS pcre2-8-static)
endif()

# Only .npz files need libzip, so it is never fetched, and a machine with no network builds without it.
option(ROWBENCH_NPZ "Read .npz files, where libzip is installed" ON)
set(ROWBENCH_HAS_LIBZIP OFF)
if(ROWBENCH_NPZ)
  rowbench_import_library(libzip::zip zip zipconf.h)
  if(TARGET libzip::zip)
    set(ROWBENCH_HAS_LIBZIP ON)
  else()
    message(STATUS "rowbench: libzip is not installed, so .npz files will be refused")
  endif()
endif()

# For a target, of the current folder, that compiles zip_archive.cpp.
function(rowbench_use_libzip target)
  set_source_files_properties(${PROJECT_SOURCE_DIR}/bench/cases/data_files/zip_archive.cpp PROPERTIES
    COMPILE_DEFINITIONS ROWBENCH_HAS_LIBZIP=$<BOOL:${ROWBENCH_HAS_LIBZIP}>)
  if(ROWBENCH_HAS_LIBZIP)
    target_link_libraries(${target} PRIVATE libzip::zip)
  endif()
endfunction()
