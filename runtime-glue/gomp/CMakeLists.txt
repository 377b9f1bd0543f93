# One bitcode library for each host that CUDA has. The driver finds them relative
# to its own location.
foreach(host x86_64 aarch64)
  set(parts "")
  foreach(source Loops Regions Tasks)
    list(APPEND parts ${host}-${source}.bc)
    add_custom_command(OUTPUT ${host}-${source}.bc VERBATIM COMMAND_EXPAND_LISTS
      DEPENDS ${source}.cpp Gomp.h
      COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang -cc1 -triple ${host}-unknown-linux-gnu
        -std=c++20 -O2 -disable-llvm-passes -Qn -discard-value-names
        -Wall -Wextra $<$<BOOL:${OFFLOAD_CLANG_WERROR}>:-Werror> -emit-llvm-bc
        ${CMAKE_CURRENT_SOURCE_DIR}/${source}.cpp -o ${host}-${source}.bc)
  endforeach()
  set(output ${PROJECT_BINARY_DIR}/lib/offload-clang/gomp-${host}.bc)
  add_custom_command(OUTPUT ${output} VERBATIM DEPENDS ${parts}
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link ${parts} -o ${output})
  add_custom_target(gomp-${host} DEPENDS ${output})
  add_dependencies(offload-builtins gomp-${host})
endforeach()
