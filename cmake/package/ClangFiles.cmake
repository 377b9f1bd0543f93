# ROCm's packages look for these files beside the compiler.

function(_offload_clang_describe_clang compiler)
  execute_process(COMMAND "${compiler}" -print-resource-dir
    OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(HIP_CLANG_INCLUDE_PATH "${resources}/include" CACHE PATH "Clang's headers")
  execute_process(
    COMMAND "${compiler}" --rtlib=compiler-rt -print-libgcc-file-name
    OUTPUT_VARIABLE builtins OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(EXISTS "${builtins}")
    set(CLANGRT_BUILTINS "${builtins}" CACHE FILEPATH "Clang's builtins")
  endif()
endfunction()
