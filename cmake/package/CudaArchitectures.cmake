# Gives CUDA_ARCHITECTURES the meaning that it has with nvcc.

# CMake takes Clang to embed PTX unless it is told not to.
string(APPEND _CMAKE_CUDA_EXTRA_FLAGS " --cuda-include-ptx=all")

# CMake knows only the toolkits that are older than itself.
function(_offload_clang_list_architectures)
  execute_process(
    COMMAND "${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}/bin/nvcc" --list-gpu-code
    OUTPUT_VARIABLE listed ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+" ALL "${listed}")
  if(NOT ALL)
    return()
  endif()
  list(SORT ALL COMPARE NATURAL)
  list(GET ALL 0 oldest)
  set(ALL_MAJOR ${ALL})
  list(FILTER ALL_MAJOR INCLUDE REGEX "0$|^${oldest}$")
  list(GET ALL_MAJOR -1 newest)
  foreach(kind ALL ALL_MAJOR)
    list(TRANSFORM ${kind} APPEND -real)
    list(TRANSFORM ${kind} REPLACE "^${newest}-real$" ${newest})
    set(CMAKE_CUDA_ARCHITECTURES_${kind} ${${kind}} PARENT_SCOPE)
  endforeach()
endfunction()
_offload_clang_list_architectures()

# CMake has no flag for PTX alone, and would ask for machine code too.
function(_offload_clang_spell_virtual target)
  get_target_property(others ${target} CUDA_ARCHITECTURES)
  set(virtual ${others})
  list(FILTER virtual INCLUDE REGEX "-virtual$")
  if(NOT virtual)
    return()
  endif()
  list(REMOVE_ITEM others ${virtual})
  if(NOT others)
    set(others OFF)
  endif()
  list(TRANSFORM virtual REPLACE "(.+)-virtual"
    "$<$<COMPILE_LANGUAGE:CUDA>:--offload-gencode=compute_\\1:compute_\\1>")
  set_property(TARGET ${target} PROPERTY CUDA_ARCHITECTURES ${others})
  set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS ${virtual})
endfunction()
