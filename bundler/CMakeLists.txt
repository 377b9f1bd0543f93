add_library(offload-bundler STATIC
  Archives.cpp
  Bitcode.cpp
  ClangBundle.cpp
  CudaFatBinary.cpp
  DeviceTarget.cpp
  ElfFile.cpp
  FileBytes.cpp
  OffloadPackage.cpp
  Symbols.cpp
  TextBundle.cpp)
target_link_libraries(offload-bundler PUBLIC offload-base)
