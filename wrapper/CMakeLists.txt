add_library(offload-wrapper-lib STATIC
  CodeObjectVersions.cpp
  CompilationIDs.cpp
  DeviceInputs.cpp
  Duplicates.cpp
  HostObject.cpp
  HostReferences.cpp
  InputScan.cpp
  LinkErrors.cpp
  LinkLine.cpp
  LinkerProbe.cpp
  LinkerScript.cpp
  Manifest.cpp
  MemberSelection.cpp
  NvptxLto.cpp
  ObjectCopy.cpp
  ObjectSections.cpp
  ObviousMembers.cpp
  ResponseFile.cpp
  Sever.cpp
  StandIns.cpp
  TableCheck.cpp
  TableEdits.cpp
  TargetChoice.cpp
  UnusedVariables.cpp
  Verification.cpp)
target_link_libraries(offload-wrapper-lib PUBLIC offload-runtime-glue)
