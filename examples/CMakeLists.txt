# The examples as an ordinary CMake project. Build it with
#
#   cmake --toolchain PREFIX/lib/cmake/OffloadClang/toolchain.cmake -DKINDS=CUDA ...

cmake_minimum_required(VERSION 3.25)
project(Examples C CXX)
set(KINDS "OpenMP;CUDA;HIP" CACHE STRING "The kinds of offloading to build")

if("OpenMP" IN_LIST KINDS)
  find_package(OpenMP REQUIRED)
  add_library(curve STATIC openmp/curve.c)
  target_link_libraries(curve PUBLIC OpenMP::OpenMP_C m)
  target_compile_options(curve
    PUBLIC -fopenmp-targets=${CMAKE_SYSTEM_PROCESSOR}-pc-linux-gnu)
  add_executable(openmp-area openmp/main.c)
  target_link_libraries(openmp-area curve)
endif()

if("CUDA" IN_LIST KINDS)
  enable_language(CUDA)
  set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
  add_library(field STATIC cuda/field.cu)
  add_executable(cuda-throw cuda/main.cu)
  target_link_libraries(cuda-throw field)
endif()

if("HIP" IN_LIST KINDS)
  enable_language(HIP)
  add_library(histogram STATIC hip/histogram.hip)
  target_compile_options(histogram PUBLIC -fgpu-rdc)
  add_executable(hip-histogram hip/main.hip)
  target_link_libraries(hip-histogram histogram)
endif()
