# CMake reads this after its own rules for Clang's CUDA.

include("${CMAKE_CURRENT_LIST_DIR}/CudaArchitectures.cmake")

# CMake would run nvlink and fatbinary itself, on objects that they cannot read.
set(CMAKE_CUDA_COMPILER_HAS_DEVICE_LINK_PHASE FALSE)

# The driver finds Thrust and CUB there by itself. clangd has to be told.
list(GET CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES 0 _offload_clang_include)
if(IS_DIRECTORY "${_offload_clang_include}/cccl")
  string(PREPEND _CMAKE_COMPILE_AS_CUDA_FLAG
    "-isystem \"${_offload_clang_include}/cccl\" ")
endif()
unset(_offload_clang_include)

# As with nvcc, such a library gets the result of its device link as a member,
# which its objects refer to.
function(_offload_clang_resolve target)
  get_target_property(type ${target} TYPE)
  get_target_property(separable ${target} CUDA_SEPARABLE_COMPILATION)
  get_target_property(resolves ${target} CUDA_RESOLVE_DEVICE_SYMBOLS)
  if(type STREQUAL "STATIC_LIBRARY" AND separable AND resolves)
    set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS
      "$<$<COMPILE_LANGUAGE:CUDA>:--no-offload-new-driver>")
    set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
    set_property(TARGET ${target} PROPERTY RULE_LAUNCH_LINK
      "\"${CMAKE_COMMAND}\" -P \"${here}/ResolveDeviceSymbols.cmake\" -- \
\"${here}/../../../bin/offload-nvcc\" \"${CMAKE_AR}\" \"${CMAKE_RANLIB}\"")
  endif()
endfunction()

function(_offload_clang_finish_targets folder)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    _offload_clang_spell_virtual(${target})
    _offload_clang_resolve(${target})
  endforeach()
  get_directory_property(folders DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(each IN LISTS folders)
    _offload_clang_finish_targets("${each}")
  endforeach()
endfunction()

cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CANCEL_CALL offload-clang)
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" ID offload-clang
  CALL _offload_clang_finish_targets "${CMAKE_SOURCE_DIR}")
