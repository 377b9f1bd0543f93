# The PTX executor. Of the driver, it takes only the reader of fat binaries.
add_library(offload-executor SHARED
  Report.cpp
  Settings.cpp
  decode/BlockOrder.cpp
  decode/Decode.cpp
  decode/Decoder.cpp
  decode/Fusion.cpp
  decode/Operands.cpp
  decode/SpecialRegisters.cpp
  instructions/Asynchronous.cpp
  instructions/Atomics.cpp
  instructions/BarrierInstructions.cpp
  instructions/Bits.cpp
  instructions/Comparisons.cpp
  instructions/Control.cpp
  instructions/Conversions.cpp
  instructions/Floats.cpp
  instructions/Integers.cpp
  instructions/LoadsAndStores.cpp
  instructions/Matrices.cpp
  instructions/Moves.cpp
  instructions/Video.cpp
  instructions/WarpLevel.cpp
  load/FatBinary.cpp
  load/Image.cpp
  load/Records.cpp
  machine/Access.cpp
  machine/Barriers.cpp
  machine/Collectives.cpp
  machine/Device.cpp
  machine/Grid.cpp
  machine/Launch.cpp
  machine/Memory.cpp
  machine/Unset.cpp
  machine/Warp.cpp
  ptx/BodyParser.cpp
  ptx/Declarations.cpp
  ptx/FloatFormat.cpp
  ptx/Lexer.cpp
  ptx/ModuleParser.cpp
  ptx/Types.cpp
  runtime/DeviceCalls.cpp
  runtime/DeviceRuntime.cpp
  runtime/KernelCalls.cpp
  runtime/MemoryCalls.cpp
  runtime/MissingCalls.cpp
  runtime/Printf.cpp
  runtime/Runtime.cpp
  runtime/StreamCalls.cpp
  runtime/SystemCalls.cpp
  ${PROJECT_SOURCE_DIR}/bundler/CudaFatBinary.cpp
  ${PROJECT_SOURCE_DIR}/support/files/Compression.cpp)
offload_unity_groups(offload-executor)
target_link_libraries(offload-executor
  PRIVATE offload-base ${LZ4_LIBRARY} ${CMAKE_DL_LIBS})
# Tests would time out on a build that is not optimized. Each floating-point
# operation must be rounded as it is written.
target_compile_options(offload-executor
  PRIVATE -O2 -ffp-contract=off -fno-math-errno)
target_precompile_headers(offload-executor PRIVATE
  <chrono> <cmath> <deque> <list> <map> <mutex> <llvm/ADT/DenseMap.h>
  <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h> <llvm/Support/Error.h>)
# runtime/MissingCalls.cpp says why it has the driver's soname.
target_link_options(offload-executor
  PRIVATE LINKER:-soname,libcuda.so.1 LINKER:-z,defs)
# The programs that load it have no sanitizer's runtime.
set_target_properties(offload-executor PROPERTIES
  CXX_VISIBILITY_PRESET hidden NO_SONAME ON OFFLOAD_UNSANITIZED ON)

add_executable(offload-run-ptx RunPtx.cpp)
add_dependencies(offload-run-ptx offload-executor)
target_compile_definitions(offload-run-ptx
  PRIVATE OFFLOAD_EXECUTOR_PATH="$<TARGET_FILE:offload-executor>")
target_compile_options(offload-run-ptx PRIVATE
  $<TARGET_PROPERTY:offload-base,INTERFACE_COMPILE_OPTIONS>)
target_link_libraries(offload-run-ptx PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(offload-run-ptx PROPERTIES OFFLOAD_UNSANITIZED ON)
