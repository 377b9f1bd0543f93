add_library(offload-bundler-lib STATIC
  AmdCodeObject.cpp
  ClangBundle.cpp
  CudaFatBinary.cpp
  DeviceTarget.cpp
  ImageContents.cpp
  NvidiaImages.cpp
  OffloadPackage.cpp
  TextBundle.cpp
  files/Archives.cpp
  files/Arguments.cpp
  files/Bitcode.cpp
  files/Compression.cpp
  files/ElfFile.cpp
  files/FileBytes.cpp
  files/Symbols.cpp
  files/Text.cpp)
target_link_libraries(offload-bundler-lib PUBLIC offload-base PRIVATE ${LZ4_LIBRARY})
