# ROCm's package stops unless hipcc and hipconfig are installed, and Debian has
# those in a package of their own. This runs it without those two checks.

include("${CMAKE_CURRENT_LIST_DIR}/FindRocmPackage.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/../OffloadClang/ClangFiles.cmake")
_offload_clang_describe_clang("${_offload_clang_bin}/offload-clang")

set(hip_HIPCC_EXECUTABLE "${_offload_clang_bin}/offload-hipcc")
file(READ "${_offload_clang_hip}/hip-config.cmake" _offload_clang_code)
string(REGEX REPLACE "set_and_check\\( *hip_HIP(CC|CONFIG)_EXECUTABLE[^)]*\\)" ""
  _offload_clang_code "${_offload_clang_code}")
string(REPLACE "\${CMAKE_CURRENT_LIST_DIR}" "\${_offload_clang_hip}"
  _offload_clang_code "${_offload_clang_code}")
cmake_language(EVAL CODE "${_offload_clang_code}")
unset(_offload_clang_code)
