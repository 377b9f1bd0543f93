find_package(GTest REQUIRED)

add_executable(offload-unit-tests
  unit/BundleTest.cpp
  unit/ChildTest.cpp
  unit/CodecTest.cpp
  unit/DependencyFileTest.cpp
  unit/DeviceNamesTest.cpp
  unit/DeviceTargetTest.cpp
  unit/DiagnosticsTest.cpp
  unit/GraphTest.cpp
  unit/InlineAssemblyTest.cpp
  unit/LeadingIncludesTest.cpp
  unit/LinkLineTest.cpp
  unit/OptionClassesTest.cpp
  unit/PtxJoinTest.cpp
  unit/SlotsTest.cpp
  unit/StoreTest.cpp
  unit/TargetChoiceTest.cpp)
target_link_libraries(offload-unit-tests
  PRIVATE offload-driver-reuse-lib GTest::gmock_main)
target_precompile_headers(offload-unit-tests PRIVATE
  <gmock/gmock.h> <llvm/ADT/StringExtras.h> <llvm/Support/Error.h>)

# Every build compiles it, so that it keeps up with the parsers.
add_library(offload-fuzzer OBJECT fuzz/Fuzzer.cpp)
target_link_libraries(offload-fuzzer PUBLIC offload-wrapper-lib)
if(OFFLOAD_CLANG_FUZZ)
  foreach(parser containers images entries prune)
    add_executable(fuzz-${parser})
    target_link_libraries(fuzz-${parser} PRIVATE offload-fuzzer)
    target_link_options(fuzz-${parser} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()

# The programs that load it have no sanitizer's runtime.
add_library(offload-start-only MODULE StartOnly.cpp)
target_link_libraries(offload-start-only PRIVATE ${CMAKE_DL_LIBS})

add_subdirectory(executor)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
