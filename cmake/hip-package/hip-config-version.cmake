# Has find_package(hip) go on to ROCm's own package, unless that needs our help.

set(_offload_clang_hip "")
if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.19)
  include("${CMAKE_CURRENT_LIST_DIR}/FindRocmPackage.cmake")
endif()
if(_offload_clang_hip)
  include("${_offload_clang_hip}/hip-config-version.cmake")
else()
  set(PACKAGE_VERSION "none")
  set(PACKAGE_VERSION_UNSUITABLE TRUE)
endif()
