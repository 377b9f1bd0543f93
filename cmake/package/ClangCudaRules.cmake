# What CMake's rules for CUDA lack when offload-clang++ is the compiler.

include("${CMAKE_CURRENT_LIST_DIR}/CudaArchitectures.cmake")

# CMake would run nvlink and fatbinary itself, on objects that they cannot read.
set(CMAKE_CUDA_COMPILER_HAS_DEVICE_LINK_PHASE FALSE)

# The driver finds Thrust and CUB there by itself. clangd has to be told.
function(_offload_clang_name_cccl)
  execute_process(COMMAND "${CMAKE_CUDA_COMPILER}" --offload-sdks
    "--cuda-path=${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}"
    OUTPUT_VARIABLE sdks COMMAND_ERROR_IS_FATAL ANY)
  string(JSON headers GET "${sdks}" cuda include_dir)
  if(IS_DIRECTORY "${headers}/cccl")
    set(_CMAKE_COMPILE_AS_CUDA_FLAG
      "-isystem \"${headers}/cccl\" ${_CMAKE_COMPILE_AS_CUDA_FLAG}" PARENT_SCOPE)
  endif()
endfunction()
_offload_clang_name_cccl()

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
    get_property(toolkit GLOBAL PROPERTY OFFLOAD_CLANG_CUDA_PATH)
    set_property(TARGET ${target} PROPERTY RULE_LAUNCH_LINK
      "\"${CMAKE_COMMAND}\" -P \"${here}/ResolveDeviceSymbols.cmake\" -- \
\"${here}/../../../bin/offload-nvcc\" \"${toolkit}\" \
\"${CMAKE_AR}\" \"${CMAKE_RANLIB}\"")
  endif()
endfunction()

_offload_clang_finish_with(_offload_clang_spell_virtual _offload_clang_resolve)
