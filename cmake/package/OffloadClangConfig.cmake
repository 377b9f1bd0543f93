# The package for find_package(OffloadClang).

get_filename_component(OffloadClang_COMPILER "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(OffloadClang_COMPILER
  "${OffloadClang_COMPILER}/../../../bin/offload-clang++" ABSOLUTE)
if(NOT TARGET OffloadClang::compiler)
  add_executable(OffloadClang::compiler IMPORTED GLOBAL)
  set_target_properties(OffloadClang::compiler PROPERTIES
    IMPORTED_LOCATION "${OffloadClang_COMPILER}")
endif()
unset(OffloadClang_COMPILER)

include("${CMAKE_CURRENT_LIST_DIR}/SeveredLibrary.cmake")
