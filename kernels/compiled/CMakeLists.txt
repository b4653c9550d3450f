# In a wheel it is one shared library, which the program and the module both load.
set(kind STATIC)
if(ROWBENCH_WHEEL)
  set(kind SHARED)
endif()
add_library(rowbench_compiled ${kind} table.cpp cpu/scalar.cpp cpu/vector.cpp)
set_target_properties(rowbench_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON DEFINE_SYMBOL ""
                      CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden INSTALL_RPATH $ORIGIN)
target_link_libraries(rowbench_compiled PUBLIC rowbench_host)
# A framework in the same process has a CUDA runtime of its own.
target_link_options(rowbench_compiled PRIVATE LINKER:--exclude-libs,ALL)
# Nothing is fused unless it is written so, for the canonical order's sake.
target_compile_options(rowbench_compiled PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fwrapv -ffp-contract=off -fno-math-errno -Wno-psabi>
                       $<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O2>)
rowbench_set_warnings(rowbench_compiled)

# An unoptimised object holds copies of the standard library's functions, which the linker could use on any CPU.
set(has_avx 0)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND CMAKE_BUILD_TYPE STREQUAL Release)
  set(has_avx 1)
  set(avx2 -mavx2 -mfma -mf16c -mbmi2)
  set(avx512 ${avx2} -mavx512bw -mavx512dq -mavx512vl)
  foreach(set avx2 avx512)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${set}.cpp)
    file(CONFIGURE OUTPUT ${source} CONTENT "#define ROWBENCH_ISA ${set}\n#include <compiled/cpu/vector.cpp>\n")
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${${set}}")
    target_sources(rowbench_compiled PRIVATE ${source})
  endforeach()
  if(ROWBENCH_TESTS)
    add_test(NAME Compiled.InstructionSetsShareNoCode COMMAND sh -c
             "${CMAKE_NM} -A -C --defined-only $0 | grep -E 'avx(2|512).cpp.o:.* [TW] ' | grep -vE '::avx(2|512)::'; test $? = 1"
             $<TARGET_FILE:rowbench_compiled>)
  endif()
endif()

# The kernels for a GPU take most of the build's time, so they are compiled in parts: some headers on some types.
set(number 0)
if(ROWBENCH_HAS_CUDA)
  foreach(headers scans tuple_scans reductions "normalizing;sparse_sums;transforms")
    foreach(types f32 "f64;i64;u64" "bf16;f16" "i16;u16;i32;u32")
      set(includes "")
      set(calls "")
      foreach(header IN LISTS headers)
        string(APPEND includes "#include <compiled/gpu/${header}.cuh>\n")
        foreach(type IN LISTS types)
          if(NOT ROWBENCH_GPU_TYPES OR type IN_LIST ROWBENCH_GPU_TYPES)
            string(APPEND calls "  add_${header}<${type}>(add);\n")
          endif()
        endforeach()
      endforeach()
      if(calls)
        set(part ${CMAKE_CURRENT_BINARY_DIR}/part_${number}.cu)
        file(CONFIGURE OUTPUT ${part} CONTENT
             "${includes}\ntemplate <>\nvoid rowbench::compiled::add_gpu_kernels<${number}>([[maybe_unused]] Add add) {\n${calls}}\n")
        target_sources(rowbench_compiled PRIVATE ${part})
        math(EXPR number "${number} + 1")
      endif()
    endforeach()
  endforeach()
  target_sources(rowbench_compiled PRIVATE gpu/run_checked.cu)
  # Their host code only enqueues, and a fifth of their time would go to optimising it.
  string(REPLACE -O3 -O1 CMAKE_CUDA_FLAGS_RELEASE "${CMAKE_CUDA_FLAGS_RELEASE}")
endif()
set_source_files_properties(table.cpp PROPERTIES COMPILE_DEFINITIONS "ROWBENCH_HAS_AVX=${has_avx};ROWBENCH_GPU_PARTS=${number}")
