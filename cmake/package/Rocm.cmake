# Tells CMake and ROCm's packages what they cannot find for themselves.

include("${CMAKE_CURRENT_LIST_DIR}/ClangFiles.cmake")

function(_offload_clang_describe_rocm)
  separate_arguments(chosen UNIX_COMMAND "$ENV{HIPFLAGS} ${CMAKE_HIP_FLAGS}")
  list(FILTER chosen INCLUDE REGEX "^--(rocm|hip)(-device-lib)?-path=")
  if(EXISTS "${CMAKE_HIP_COMPILER_ROCM_ROOT}/include/hip")
    list(PREPEND chosen "--rocm-path=${CMAKE_HIP_COMPILER_ROCM_ROOT}")
  endif()
  execute_process(COMMAND "${CMAKE_HIP_COMPILER}" --offload-sdks ${chosen}
    OUTPUT_VARIABLE sdks COMMAND_ERROR_IS_FATAL ANY)
  foreach(field path version problem library_dir device_library_dir
      code_object_version)
    string(JSON ${field} GET "${sdks}" hip ${field})
  endforeach()
  if(NOT problem STREQUAL "")
    return()
  endif()

  # The build keeps to this ROCm, whichever modules are loaded by then. The
  # driver works the other flags out by itself, and clangd has to be told.
  set(OFFLOAD_CLANG_ROCM_PATH "${path}" CACHE INTERNAL "")
  set(OFFLOAD_CLANG_HIP_LIBRARY_DIR "${library_dir}" CACHE INTERNAL "")
  set(flags " \"--rocm-path=${path}\"")
  if(version VERSION_LESS 7)
    string(APPEND flags " -Xarch_host -D__AMDGCN_WAVEFRONT_SIZE=64")
  endif()
  if(device_library_dir)
    string(APPEND flags " \"--rocm-device-lib-path=${device_library_dir}\"")
  endif()
  if(code_object_version LESS 6)
    string(APPEND flags " -mcode-object-version=${code_object_version}")
  endif()
  set(OFFLOAD_CLANG_HIP_FLAGS "${flags}" CACHE STRING
    "Flags that the driver would add to each HIP compile")

  # Debian has hip-lang in a folder where CMake does not look.
  if(NOT EXISTS "${path}/lib/cmake/hip-lang")
    set(path "${CMAKE_CURRENT_LIST_DIR}/rocm")
  endif()
  set(CMAKE_HIP_COMPILER_ROCM_ROOT "${path}"
    CACHE PATH "The folder that holds lib/cmake/hip-lang" FORCE)
  _offload_clang_describe_clang("${CMAKE_HIP_COMPILER}")
endfunction()

if(NOT DEFINED OFFLOAD_CLANG_HIP_FLAGS)
  _offload_clang_describe_rocm()
endif()
# That package declines unless ROCm's own would fail.
foreach(_offload_clang_name hip HIP)
  if(NOT ${_offload_clang_name}_DIR)
    set(${_offload_clang_name}_DIR "${OffloadClang_DIR}/../hip-offload-clang"
      CACHE PATH "The folder of HIP's package")
  endif()
endforeach()
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES OFFLOAD_CLANG_HIP_FLAGS
  OFFLOAD_CLANG_ROCM_PATH)
include("${CMAKE_CURRENT_LIST_DIR}/Targets.cmake")
_offload_clang_finish_with(_offload_clang_name_sdks)
set(CMAKE_HIP_COMPILE_OBJECT "<CMAKE_HIP_COMPILER>${OFFLOAD_CLANG_HIP_FLAGS} \
<DEFINES> <INCLUDES> <FLAGS> -o <OBJECT> -x hip -c <SOURCE>")
