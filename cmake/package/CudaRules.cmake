# CMake reads this after its own rules for CUDA.

include("${CMAKE_CURRENT_LIST_DIR}/Targets.cmake")
set_property(GLOBAL PROPERTY OFFLOAD_CLANG_CUDA_PATH
  "${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}")
_offload_clang_finish_with(_offload_clang_name_sdks)

if(CMAKE_CUDA_COMPILER_ID STREQUAL "Clang")
  include("${CMAKE_CURRENT_LIST_DIR}/ClangCudaRules.cmake")
else()
  # The build keeps to this toolkit, whichever modules are loaded by then.
  string(APPEND _CMAKE_CUDA_EXTRA_FLAGS
    " \"--cuda-path=${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}\"")
endif()
if(CMAKE_CUDA_COMPILER_ID STREQUAL "Clang" OR
    CMAKE_CUDA_HOST_LINK_LAUNCHER MATCHES "offload-clang[+]*$")
  set_property(GLOBAL PROPERTY OFFLOAD_CLANG_LINKS_CUDA ",CUDA")
endif()
