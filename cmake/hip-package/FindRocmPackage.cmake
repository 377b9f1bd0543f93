# Sets _offload_clang_bin, and sets _offload_clang_hip to the folder of ROCm's own
# package if that would fail for want of hipcc.

get_filename_component(_offload_clang_bin "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
get_filename_component(_offload_clang_bin "${_offload_clang_bin}/../../../bin"
  ABSOLUTE)

function(_offload_clang_find_hip)
  set(_offload_clang_hip "" PARENT_SCOPE)
  set(chosen "")
  if(OFFLOAD_CLANG_ROCM_PATH)
    set(chosen "--rocm-path=${OFFLOAD_CLANG_ROCM_PATH}")
  endif()
  execute_process(
    COMMAND "${_offload_clang_bin}/offload-clang" --offload-sdks ${chosen}
    OUTPUT_VARIABLE sdks ERROR_QUIET)
  string(JSON root ERROR_VARIABLE unread GET "${sdks}" hip path)
  string(JSON libraries ERROR_VARIABLE unread GET "${sdks}" hip library_dir)
  if(EXISTS "${libraries}/cmake/hip/hip-config.cmake" AND
      NOT EXISTS "${root}/bin/hipcc")
    set(_offload_clang_hip "${libraries}/cmake/hip" PARENT_SCOPE)
  endif()
endfunction()
_offload_clang_find_hip()
