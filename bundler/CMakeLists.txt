add_library(offload-bundler-lib STATIC
  AmdCodeObject.cpp
  Archives.cpp
  Bitcode.cpp
  ClangBundle.cpp
  Compression.cpp
  CudaFatBinary.cpp
  DeviceTarget.cpp
  ElfFile.cpp
  FileBytes.cpp
  ImageContents.cpp
  NvidiaImages.cpp
  OffloadPackage.cpp
  Symbols.cpp
  Text.cpp
  TextBundle.cpp)
target_link_libraries(offload-bundler-lib PUBLIC offload-base PRIVATE ${LZ4_LIBRARY})
