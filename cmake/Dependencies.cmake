# Finds LLVM and Clang, and defines offload-base: the settings and libraries
# that every target of the project shares.

find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_library(CLANG_CPP_LIBRARY clang-cpp REQUIRED
  PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
# NVIDIA compresses with it, and LLVM does not.
find_library(LZ4_LIBRARY lz4 REQUIRED)
# For its header. The library is loaded only where there is a shared cache.
find_package(CURL 7.87 REQUIRED)

add_library(offload-base INTERFACE)
target_include_directories(offload-base INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(offload-base SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(offload-base INTERFACE LLVM)
target_compile_definitions(offload-base INTERFACE
  OFFLOAD_VERSION="${PROJECT_VERSION}")
target_compile_options(offload-base INTERFACE
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>
  -fno-exceptions -Wall -Wextra -Wno-missing-field-initializers
  $<$<BOOL:${OFFLOAD_CLANG_WERROR}>:-Werror>)

if(OFFLOAD_CLANG_SANITIZE)
  set(wanted $<NOT:$<BOOL:$<TARGET_PROPERTY:OFFLOAD_UNSANITIZED>>>)
  target_compile_options(offload-base INTERFACE
    "$<${wanted}:-fsanitize=address,undefined;-fno-sanitize-recover=all>")
  target_link_options(offload-base INTERFACE
    "$<${wanted}:-fsanitize=address,undefined>")
endif()
if(OFFLOAD_CLANG_FUZZ)
  target_compile_options(offload-base INTERFACE -fsanitize=fuzzer-no-link)
endif()

# Parsing these would take half of the build's time.
add_library(offload-headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/headers.cpp)
file(CONFIGURE OUTPUT headers.cpp CONTENT "")
target_link_libraries(offload-headers PRIVATE offload-base)
target_precompile_headers(offload-headers PRIVATE
  <algorithm> <chrono> <functional> <map> <set>
  <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h> <llvm/Object/OffloadBinary.h>
  <llvm/Support/Error.h> <llvm/Support/FileSystem.h>
  <llvm/Support/FormatVariadic.h> <llvm/Support/MemoryBuffer.h>
  <llvm/Support/Path.h> <llvm/TargetParser/Triple.h>)
