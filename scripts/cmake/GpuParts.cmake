# The peers take much of the build's time, so each gpu.cu is compiled as several
# parts, which conformance/primitives/parts.cuh describes.

# Each primitive's folder, its struct, and its number of parts. A part should take about a minute, and each one costs
# a pass over the headers.
set(ROWBENCH_PARTS_OF
    transform_reduce,reduction::TransformReduce,3 tuple_scan,tuple_scan::TupleScan,2 scan,scan::Scan,2
    sparse_sum,sparse::SparseSum,1 transform,elementwise::Transform,1 normalize,normalizing::Normalize,1)

function(rowbench_type_mask result)
  set(names i16 u16 i32 u32 i64 u64 f32 f64 f16 bf16)
  set(mask 0)
  if(NOT ROWBENCH_GPU_TYPES)
    set(ROWBENCH_GPU_TYPES ${names})
  endif()
  foreach(type IN LISTS ROWBENCH_GPU_TYPES)
    list(FIND names ${type} bit)
    if(bit EQUAL -1)
      message(FATAL_ERROR "ROWBENCH_GPU_TYPES has '${type}'; the choices are ${names}")
    endif()
    math(EXPR mask "${mask} | (1 << ${bit})")
  endforeach()
  set(${result} ${mask} PARENT_SCOPE)
endfunction()

# Writes a source for each part of each gpu.cu.
function(rowbench_split_gpu_sources result)
  set(${result} "" PARENT_SCOPE)
  if(NOT ROWBENCH_HAS_CUDA)
    return()
  endif()
  rowbench_type_mask(mask)
  set(parts "")
  foreach(entry IN LISTS ROWBENCH_PARTS_OF)
    string(REPLACE , ";" entry ${entry})
    list(POP_FRONT entry source primitive count)
    if(ROWBENCH_GPU_TYPES)
      set(count 1)
    endif()
    foreach(nth RANGE 1 ${count})
      list(LENGTH parts number)
      set(part ${CMAKE_CURRENT_BINARY_DIR}/parts/${source}_${nth}.cu)
      file(CONFIGURE OUTPUT ${part} @ONLY CONTENT [[
#include "conformance/primitives/@source@/gpu.cu"

template <>
void rowbench::suite::provide_part<@number@>(Catalog& catalog) {
  provide_share<@nth@ - 1, @count@, @mask@>(catalog, @primitive@::Variants{});
}
]])
      list(APPEND parts ${part})
    endforeach()
  endforeach()
  # Their host code only enqueues, and a fifth of their time would go to optimising it.
  set_source_files_properties(${parts} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
  # At that level GCC takes an empty member of CUB's scan for an uninitialised one.
  set(scans ${parts})
  list(FILTER scans INCLUDE REGEX "scan_[0-9]+\\.cu$")
  set_property(SOURCE ${scans} APPEND PROPERTY COMPILE_OPTIONS -Xcompiler=-Wno-maybe-uninitialized)
  set(${result} ${parts} PARENT_SCOPE)
endfunction()
