offload_layer(runtime-glue HEADERS ir USES bundler
  SOURCES
    AddressSet.cpp
    DeviceNames.cpp
    EntryTable.cpp
    GpuRegistration.cpp
    HostEntries.cpp
    NvccRegistration.cpp
    OpenMPRegistration.cpp
    Registration.cpp
    RegistrationCalls.cpp
    Runtime.cpp
    SdkRecord.cpp
    VariableGuards.cpp)

add_subdirectory(builtins)
add_subdirectory(gomp)

# The driver finds these headers relative to its own location.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS
  RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} include/*)
foreach(header IN LISTS headers)
  configure_file(${header}
    ${PROJECT_BINARY_DIR}/lib/offload-clang/${header} COPYONLY)
endforeach()

add_library(offload-recorder SHARED
  recorder/EntryPoints.cpp
  recorder/LoadedImage.cpp
  recorder/RealHip.cpp
  recorder/Recorder.cpp)
if(OFFLOAD_CLANG_SANITIZE)
  # The programs that load it have no sanitizer's runtime.
  foreach(layer offload-support-lib offload-bundler-lib)
    get_target_property(sources ${layer} SOURCES)
    target_sources(offload-recorder PRIVATE ${sources})
  endforeach()
  target_link_libraries(offload-recorder PRIVATE offload-base ${LZ4_LIBRARY})
  set_target_properties(offload-recorder PROPERTIES OFFLOAD_UNSANITIZED ON)
else()
  target_link_libraries(offload-recorder PRIVATE offload-bundler-lib)
endif()
target_link_libraries(offload-recorder PRIVATE ${CMAKE_DL_LIBS})
# A program that links it by its path then finds it there.
set_target_properties(offload-recorder PROPERTIES NO_SONAME ON)
