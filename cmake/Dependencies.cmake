# Finds LLVM and Clang. It defines offload-settings, which every target of the
# project shares, and offload-base, which adds LLVM's library.

# LLVM's package takes no range of versions.
find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-22 /usr/lib/llvm-23)
if(LLVM_PACKAGE_VERSION VERSION_LESS 22.1)
  message(FATAL_ERROR "This needs LLVM 22.1 or later, and ${LLVM_DIR} has "
    "${LLVM_PACKAGE_VERSION}. Name another with -DLLVM_ROOT=FOLDER.")
endif()
find_library(CLANG_CPP_LIBRARY clang-cpp REQUIRED
  PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
# NVIDIA compresses with it, and LLVM does not.
find_library(LZ4_LIBRARY lz4 REQUIRED)
# For its header. The library is loaded only where there is a shared cache.
find_package(CURL 7.87 REQUIRED)

add_library(offload-settings INTERFACE)
target_include_directories(offload-settings INTERFACE ${PROJECT_SOURCE_DIR})
target_include_directories(offload-settings SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(offload-settings INTERFACE
  OFFLOAD_VERSION="${PROJECT_VERSION}")
target_compile_options(offload-settings INTERFACE
  $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>
  -fno-exceptions -Wall -Wextra -Wno-missing-field-initializers
  $<$<BOOL:${OFFLOAD_CLANG_WERROR}>:-Werror>)

if(OFFLOAD_CLANG_SANITIZE)
  set(wanted $<NOT:$<BOOL:$<TARGET_PROPERTY:OFFLOAD_UNSANITIZED>>>)
  target_compile_options(offload-settings INTERFACE
    "$<${wanted}:-fsanitize=address,undefined;-fno-sanitize-recover=all>")
  target_link_options(offload-settings INTERFACE
    "$<${wanted}:-fsanitize=address,undefined>")
endif()
if(OFFLOAD_CLANG_FUZZ)
  target_compile_options(offload-settings INTERFACE -fsanitize=fuzzer-no-link)
endif()

add_library(offload-base INTERFACE)
target_link_libraries(offload-base INTERFACE offload-settings LLVM)

# Parsing these would take most of the build's time. Each set of precompiled
# headers includes the one before it.
file(CONFIGURE OUTPUT headers.cpp CONTENT "")
set(support_headers
  <algorithm> <chrono> <functional> <map> <set>
  <llvm/ADT/SetVector.h> <llvm/ADT/StringExtras.h> <llvm/ADT/StringSet.h>
  <llvm/Object/OffloadBinary.h> <llvm/Support/Error.h> <llvm/Support/FileSystem.h>
  <llvm/Support/FormatVariadic.h> <llvm/Support/MemoryBuffer.h>
  <llvm/Support/Path.h> <llvm/Support/Process.h> <llvm/TargetParser/Triple.h>)
set(ir_headers ${support_headers}
  <llvm/Bitcode/BitcodeReader.h> <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h>
  <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h> <llvm/Object/ELFObjectFile.h>)
set(clang_headers ${ir_headers}
  <clang/CodeGen/ModuleBuilder.h> <clang/Frontend/CompilerInstance.h>
  <clang/Sema/Sema.h> <llvm/Passes/PassBuilder.h>)
foreach(set support ir clang)
  add_library(offload-${set}-headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/headers.cpp)
  target_link_libraries(offload-${set}-headers PRIVATE offload-base)
  target_precompile_headers(offload-${set}-headers PRIVATE ${${set}_headers})
endforeach()
