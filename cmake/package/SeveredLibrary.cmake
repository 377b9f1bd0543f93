# Defines offload_clang_add_severed_library, which docs/build-systems.md
# describes.

cmake_policy(VERSION 3.25)

# The languages of the sources of some targets.
function(_offload_clang_languages result)
  set(all "")
  foreach(target IN LISTS ARGN)
    get_target_property(imported ${target} IMPORTED)
    if(imported)
      continue()
    endif()
    get_target_property(sources ${target} SOURCES)
    get_target_property(folder ${target} SOURCE_DIR)
    string(GENEX_STRIP "${sources}" sources)
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${folder}")
      get_source_file_property(language "${source}"
        TARGET_DIRECTORY ${target} LANGUAGE)
      list(APPEND all ${language})
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES all)
  set(${result} ${all} PARENT_SCOPE)
endfunction()

# By their paths, since a project with no GPU compiler cannot look for them.
function(_offload_clang_link_runtime name runtime)
  set(folders ${CMAKE_${runtime}_HOST_IMPLICIT_LINK_DIRECTORIES}
    ${CMAKE_${runtime}_IMPLICIT_LINK_DIRECTORIES})
  set(libraries "")
  set(system "")
  string(TOUPPER "${CMAKE_CUDA_RUNTIME_LIBRARY}" cuda)
  if(runtime STREQUAL "OpenMP")
    set(libraries omptarget omp)
    get_target_property(compiler OffloadClang::compiler IMPORTED_LOCATION)
    execute_process(COMMAND "${compiler}" -print-resource-dir
      OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE)
    get_filename_component(folders "${resources}/../.." ABSOLUTE)
  elseif(runtime STREQUAL "HIP")
    set(libraries amdhip64)
    list(PREPEND folders ${OFFLOAD_CLANG_HIP_LIBRARY_DIR})
  elseif(cuda STREQUAL "SHARED")
    set(libraries cudart)
  elseif(NOT cuda STREQUAL "NONE")
    set(libraries cudart_static)
    set(system rt pthread dl)
  endif()
  foreach(library IN LISTS libraries)
    find_library(OffloadClang_${library}_LIBRARY ${library}
      HINTS ${folders} REQUIRED)
    target_link_libraries(${name} INTERFACE
      "${OffloadClang_${library}_LIBRARY}" ${system})
  endforeach()
endfunction()

function(offload_clang_add_severed_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OPENMP" "" "SOURCES;TARGETS;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT (arg_SOURCES OR arg_TARGETS))
    message(FATAL_ERROR "offload_clang_add_severed_library(${name}) takes its "
      "files after SOURCES, or its libraries after TARGETS.")
  endif()

  if(arg_SOURCES)
    add_library(${name}_objects OBJECT ${arg_SOURCES})
    set_target_properties(${name}_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
    foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS
        COMPILE_FEATURES)
      set_property(TARGET ${name}_objects
        PROPERTY ${property} "$<TARGET_PROPERTY:${name},${property}>")
    endforeach()
    target_compile_options(${name}_objects PRIVATE
      "$<$<COMPILE_LANGUAGE:CUDA,HIP>:$<IF:$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>,\
-rdc=true,-fgpu-rdc>>")
    list(PREPEND arg_TARGETS ${name}_objects)
  endif()

  set(inputs "")
  foreach(target IN LISTS arg_TARGETS)
    set(type "")
    if(TARGET ${target})
      get_target_property(type ${target} TYPE)
    endif()
    if(type STREQUAL "OBJECT_LIBRARY")
      list(APPEND inputs "$<TARGET_OBJECTS:${target}>")
    elseif(type STREQUAL "STATIC_LIBRARY")
      list(APPEND inputs "$<TARGET_FILE:${target}>")
      # Severing takes every member, and needs the code to be relocatable.
      get_target_property(unaliased ${target} NAME)
      set_property(TARGET ${unaliased} PROPERTY CUDA_RESOLVE_DEVICE_SYMBOLS OFF)
    else()
      message(FATAL_ERROR "'${target}' cannot be severed into '${name}': it "
        "is not a static library or an object library.")
    endif()
  endforeach()

  if(CMAKE_CUDA_COMPILER_TOOLKIT_ROOT)
    list(PREPEND arg_OPTIONS "--cuda-path=${CMAKE_CUDA_COMPILER_TOOLKIT_ROOT}")
  endif()
  if(OFFLOAD_CLANG_ROCM_PATH)
    list(PREPEND arg_OPTIONS "--rocm-path=${OFFLOAD_CLANG_ROCM_PATH}")
  endif()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.dir/$<CONFIG>")
  add_custom_command(OUTPUT "${folder}/${name}.o"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND OffloadClang::compiler --offload-link -r ${arg_OPTIONS}
      -Wl,--whole-archive ${inputs} -Wl,--no-whole-archive
      -o "${folder}/${name}.o"
    DEPENDS ${arg_TARGETS} ${inputs}
    COMMENT "Severing the device code of ${name}"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_library(${name} STATIC "${folder}/${name}.o")

  _offload_clang_languages(languages ${arg_TARGETS})
  get_property(enabled GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(languages STREQUAL "C" AND NOT "CXX" IN_LIST enabled)
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
  elseif("CXX" IN_LIST enabled)
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE CXX)
  else()
    message(FATAL_ERROR "'${name}' is a C++ library to those who link it, so "
      "add CXX to the project's languages.")
  endif()
  foreach(runtime CUDA HIP)
    if(NOT runtime IN_LIST languages)
      continue()
    elseif(runtime STREQUAL "HIP" AND NOT CMAKE_HIP_COMPILER_ID STREQUAL "Clang")
      message(FATAL_ERROR "'${name}' needs offload-clang++ as "
        "CMAKE_HIP_COMPILER, which is '${CMAKE_HIP_COMPILER}'.")
    endif()
    _offload_clang_link_runtime(${name} ${runtime})
  endforeach()
  if(arg_OPENMP)
    _offload_clang_link_runtime(${name} OpenMP)
  endif()
endfunction()
