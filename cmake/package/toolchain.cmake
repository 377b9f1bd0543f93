# Builds a project with offload-clang: cmake --toolchain path/to/toolchain.cmake

get_filename_component(OffloadClang_DIR "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(CMAKE_C_COMPILER
  "${OffloadClang_DIR}/../../../bin/offload-clang" ABSOLUTE)
# C and C++ too, since whichever of them links a program also links its device
# code.
set(CMAKE_CXX_COMPILER "${CMAKE_C_COMPILER}++")
if("$CACHE{CMAKE_CUDA_COMPILER}" MATCHES "offload-clang\\+\\+$")
  set(CMAKE_CUDA_COMPILER "${CMAKE_CXX_COMPILER}")
else()
  get_filename_component(CMAKE_CUDA_COMPILER
    "${OffloadClang_DIR}/../../../bin/offload-nvcc" ABSOLUTE)
  # It compiles the project's C++, and CMake links CUDA targets with it.
  if(NOT CMAKE_CUDA_HOST_COMPILER)
    set(CMAKE_CUDA_HOST_COMPILER "${CMAKE_CXX_COMPILER}")
  endif()
endif()
set(CMAKE_HIP_COMPILER "${CMAKE_CXX_COMPILER}")

include("${OffloadClang_DIR}/Cuda.cmake")
include("${OffloadClang_DIR}/Rocm.cmake")
