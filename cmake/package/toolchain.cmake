# Builds a project with offload-clang: cmake --toolchain path/to/toolchain.cmake

get_filename_component(OffloadClang_DIR "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(CMAKE_C_COMPILER
  "${OffloadClang_DIR}/../../../bin/offload-clang" ABSOLUTE)
# C and C++ too, since whichever of them links a program also links its device
# code.
set(CMAKE_CXX_COMPILER "${CMAKE_C_COMPILER}++")
# It takes nvcc's options among Clang's, and is offload-clang++ where there are
# none.
get_filename_component(CMAKE_CUDA_COMPILER
  "${OffloadClang_DIR}/../../../bin/offload-nvcc" ABSOLUTE)
set(CMAKE_HIP_COMPILER "${CMAKE_CXX_COMPILER}")

include("${OffloadClang_DIR}/Cuda.cmake")
include("${OffloadClang_DIR}/Rocm.cmake")
