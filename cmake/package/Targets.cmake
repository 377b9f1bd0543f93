# Changes each target of a project, once the project has described them all.

function(_offload_clang_finish_targets folder)
  get_property(finishers GLOBAL PROPERTY OFFLOAD_CLANG_FINISHERS)
  list(REMOVE_DUPLICATES finishers)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    foreach(finisher IN LISTS finishers)
      cmake_language(CALL ${finisher} ${target})
    endforeach()
  endforeach()
  get_directory_property(folders DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(each IN LISTS folders)
    _offload_clang_finish_targets("${each}")
  endforeach()
endfunction()

# The arguments are functions that take a target.
function(_offload_clang_finish_with)
  set_property(GLOBAL APPEND PROPERTY OFFLOAD_CLANG_FINISHERS ${ARGN})
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CANCEL_CALL offload-clang)
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" ID offload-clang
    CALL _offload_clang_finish_targets "${CMAKE_SOURCE_DIR}")
endfunction()

# Whichever language links a target also links its device code, and so needs
# the options that name the SDKs.
function(_offload_clang_name_sdks target)
  get_target_property(type ${target} TYPE)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  get_property(toolkit GLOBAL PROPERTY OFFLOAD_CLANG_CUDA_PATH)
  set(options "")
  if(toolkit)
    list(APPEND options "--cuda-path=${toolkit}")
  endif()
  if(languages MATCHES "HIP" AND OFFLOAD_CLANG_ROCM_PATH)
    list(APPEND options "--rocm-path=${OFFLOAD_CLANG_ROCM_PATH}")
  endif()
  if(NOT options OR NOT type MATCHES "^(EXECUTABLE|(SHARED|MODULE)_LIBRARY)$")
    return()
  endif()
  get_property(cuda GLOBAL PROPERTY OFFLOAD_CLANG_LINKS_CUDA)
  set(ours "$<OR:$<LINK_LANG_AND_ID:C,Clang>,$<LINK_LANG_AND_ID:CXX,Clang>,\
$<LINK_LANGUAGE:HIP${cuda}>>")
  list(TRANSFORM options REPLACE ".+" "$<HOST_LINK:$<${ours}:\\0>>")
  # The project's own come later, and win.
  target_link_options(${target} BEFORE PRIVATE ${options})
endfunction()
