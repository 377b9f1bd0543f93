# builtin_library(NAME SOURCES FILE... [FLAGS FLAG...]) makes NAME.bc, which the
# driver finds relative to its own location.
function(builtin_library name)
  cmake_parse_arguments(PARSE_ARGV 1 library "" "" "SOURCES;FLAGS")
  set(parts "")
  foreach(source IN LISTS library_SOURCES)
    list(APPEND parts ${name}-${source}.bc)
    add_custom_command(OUTPUT ${name}-${source}.bc VERBATIM
      DEPENDS ${source} Builtins.h
      COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang -cc1 -triple nvptx64-nvidia-cuda
        -std=c++17 -O2 -relaxed-aliasing -fno-builtin -Qn
        -discard-value-names -Wall -Wextra $<$<BOOL:${OFFLOAD_CLANG_WERROR}>:-Werror>
        ${library_FLAGS} -emit-llvm-bc ${CMAKE_CURRENT_SOURCE_DIR}/${source}
        -o ${name}-${source}.bc
      COMMAND_EXPAND_LISTS)
  endforeach()
  set(output ${PROJECT_BINARY_DIR}/lib/offload-clang/${name}.bc)
  add_custom_command(OUTPUT ${output} VERBATIM DEPENDS ${parts}
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link ${parts} -o ${output})
  add_custom_target(${name} DEPENDS ${output})
  add_dependencies(offload-builtins ${name})
endfunction()

add_custom_target(offload-builtins ALL)
# The compile that links a function optimizes it.
builtin_library(nvcc-builtins FLAGS -disable-llvm-passes
  SOURCES Atomics.cpp Math.cpp Memory.cpp Pairs.cpp Simd.cpp Threads.cpp)
builtin_library(nvcc-fast-math SOURCES Math.cpp
  FLAGS -disable-llvm-passes -DOFFLOAD_FAST_MATH)
# Once optimized it has no stack, whose address space depends on the GPU.
builtin_library(c-library SOURCES CLibrary.cpp FLAGS -fno-unroll-loops)
