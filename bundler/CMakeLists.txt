offload_layer(bundler USES support
  SOURCES
    AmdCodeObject.cpp
    ClangBundle.cpp
    CudaFatBinary.cpp
    DeviceTarget.cpp
    ImageContents.cpp
    NvidiaImages.cpp
    OffloadPackage.cpp
    TextBundle.cpp
    targets/Amd.cpp
    targets/AssemblyText.cpp
    targets/Cpu.cpp
    targets/Nvidia.cpp
    targets/PtxText.cpp
    targets/TargetRules.cpp)
