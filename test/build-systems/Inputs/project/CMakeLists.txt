# A project that knows nothing of offload-clang. KIND is CUDA or HIP.

cmake_minimum_required(VERSION 3.25)
project(Ordinary CXX ${KIND})
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
add_compile_options($<$<COMPILE_LANGUAGE:HIP>:-fgpu-rdc>)
set_source_files_properties(function.cu kernel.cu plugin.cu
  PROPERTIES LANGUAGE ${KIND})

add_library(function STATIC function.cu)
add_library(kernel STATIC kernel.cu)
target_link_libraries(kernel PRIVATE function)
add_library(plugin SHARED plugin.cu)
target_link_libraries(plugin PRIVATE function)
add_executable(app main.cpp)
target_link_libraries(app PRIVATE kernel plugin)
