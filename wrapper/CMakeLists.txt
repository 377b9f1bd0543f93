add_library(offload-wrapper-lib STATIC
  DeviceInputs.cpp
  HostObject.cpp
  InputScan.cpp
  LinkLine.cpp
  LinkerProbe.cpp
  MemberSelection.cpp
  NvptxLto.cpp
  ResponseFile.cpp
  Sever.cpp
  TargetChoice.cpp)
target_link_libraries(offload-wrapper-lib PUBLIC offload-runtime-glue)
