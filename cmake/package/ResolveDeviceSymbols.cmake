# Runs each command that makes a static library with CUDA_RESOLVE_DEVICE_SYMBOLS:
#
#   cmake -P ResolveDeviceSymbols.cmake -- NVCC TOOLKIT AR RANLIB COMMAND...
#
# After ranlib, it adds the result of the library's device link to the library.

set(nvcc "${CMAKE_ARGV4}")
set(toolkit "${CMAKE_ARGV5}")
set(ar "${CMAKE_ARGV6}")
set(ranlib "${CMAKE_ARGV7}")
math(EXPR last "${CMAKE_ARGC} - 1")
foreach(index RANGE 8 ${last})
  string(REPLACE ";" "\\;" word "${CMAKE_ARGV${index}}")
  list(APPEND command "${word}")
endforeach()
execute_process(COMMAND ${command} COMMAND_ERROR_IS_FATAL ANY)
if(NOT CMAKE_ARGV8 STREQUAL ranlib)
  return()
endif()

set(library "${CMAKE_ARGV${last}}")
set(ENV{CUDAToolkit_ROOT} "${toolkit}")
execute_process(COMMAND "${nvcc}" -dlink "${library}" -o "${library}.dlink.o"
  RESULT_VARIABLE failed)
if(failed)
  message(WARNING "The device code of '${library}' stays relocatable, so "
    "offload-clang must link the programs that use it.")
  return()
endif()
execute_process(COMMAND "${ar}" qs "${library}" "${library}.dlink.o"
  COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE "${library}.dlink.o")
