add_library(offload-runtime-glue STATIC
  DeviceNames.cpp
  EntryTable.cpp
  GpuRegistration.cpp
  HostEntries.cpp
  OpenMPRegistration.cpp
  Registration.cpp
  RegistrationCalls.cpp
  Runtime.cpp)
target_link_libraries(offload-runtime-glue PUBLIC offload-bundler-lib)

# The driver finds these headers relative to its own location.
configure_file(include/hip_compat.h
  ${PROJECT_BINARY_DIR}/lib/offload-clang/include/hip_compat.h COPYONLY)

add_library(offload-recorder SHARED
  recorder/EntryPoints.cpp
  recorder/LoadedImage.cpp
  recorder/Recorder.cpp)
target_link_libraries(offload-recorder PRIVATE offload-bundler-lib)
# A program that links it by its path then finds it there.
set_target_properties(offload-recorder PROPERTIES NO_SONAME ON)
