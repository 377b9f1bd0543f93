# Tells CMake and ROCm's packages what they cannot find for themselves.

function(_offload_clang_describe_rocm)
  execute_process(COMMAND "${CMAKE_HIP_COMPILER}" -print-resource-dir
    OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE)
  execute_process(COMMAND "${CMAKE_HIP_COMPILER}" -v ERROR_VARIABLE report)
  if(NOT report MATCHES "Found HIP installation: ([^\n]*), version ([0-9]+)")
    return()
  endif()
  set(root "${CMAKE_MATCH_1}")
  set(version "${CMAKE_MATCH_2}")

  # The driver works these out by itself. clangd has to be told.
  set(flags "")
  if(version LESS 7)
    string(APPEND flags " -Xarch_host -D__AMDGCN_WAVEFRONT_SIZE=64")
  endif()
  file(GLOB libraries "${root}/lib/*-linux-gnu/amdgcn/bitcode")
  if(libraries AND NOT DEFINED ENV{HIP_DEVICE_LIB_PATH})
    list(GET libraries 0 libraries)
    string(APPEND flags " \"--rocm-device-lib-path=${libraries}\"")
    if(NOT EXISTS "${libraries}/oclc_abi_version_600.bc")
      string(APPEND flags " -mcode-object-version=5")
    endif()
  endif()
  set(OFFLOAD_CLANG_HIP_FLAGS "${flags}" CACHE STRING
    "Flags that the driver would add to each HIP compile")

  # Debian has hip-lang in a folder where CMake does not look.
  if(NOT EXISTS "${root}/lib/cmake/hip-lang")
    set(CMAKE_HIP_COMPILER_ROCM_ROOT "${CMAKE_CURRENT_LIST_DIR}/rocm"
      CACHE PATH "The folder that holds lib/cmake/hip-lang")
  endif()

  # ROCm's packages look for these beside the compiler.
  set(HIP_CLANG_INCLUDE_PATH "${resources}/include" CACHE PATH "Clang's headers")
  execute_process(
    COMMAND "${CMAKE_HIP_COMPILER}" --rtlib=compiler-rt -print-libgcc-file-name
    OUTPUT_VARIABLE builtins OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(EXISTS "${builtins}")
    set(CLANGRT_BUILTINS "${builtins}" CACHE FILEPATH "Clang's builtins")
  endif()
endfunction()

if(NOT DEFINED OFFLOAD_CLANG_HIP_FLAGS)
  _offload_clang_describe_rocm()
endif()
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES OFFLOAD_CLANG_HIP_FLAGS)
set(CMAKE_HIP_COMPILE_OBJECT "<CMAKE_HIP_COMPILER>${OFFLOAD_CLANG_HIP_FLAGS} \
<DEFINES> <INCLUDES> <FLAGS> -o <OBJECT> -x hip -c <SOURCE>")
