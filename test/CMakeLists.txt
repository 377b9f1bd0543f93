find_package(GTest REQUIRED)

add_executable(offload-unit-tests
  unit/BundleTest.cpp
  unit/DependencyFileTest.cpp
  unit/DeviceNamesTest.cpp
  unit/DeviceTargetTest.cpp
  unit/DiagnosticsTest.cpp
  unit/GraphTest.cpp
  unit/LeadingIncludesTest.cpp
  unit/LinkLineTest.cpp
  unit/SlotsTest.cpp
  unit/TargetChoiceTest.cpp)
target_link_libraries(offload-unit-tests
  PRIVATE offload-driver GTest::gmock_main)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
