add_library(offload-bundler STATIC
  ClangBundle.cpp
  CudaFatBinary.cpp
  DeviceTarget.cpp
  FileBytes.cpp
  OffloadPackage.cpp
  Symbols.cpp
  TextBundle.cpp)
target_link_libraries(offload-bundler PUBLIC offload-base)
