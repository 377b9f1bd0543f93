# offload_layer(FOLDER [HEADERS ir|clang] [USES LAYER...] SOURCES FILE...) makes
# a library of one folder, which is given from the top of the project. Its build
# fails if a file in that folder includes one from a layer that it does not use,
# directly or through another. The target is offload-FOLDER-lib, with dashes for
# slashes. HEADERS names a larger set of precompiled headers.

function(offload_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" HEADERS "USES;SOURCES")
  string(REPLACE / - target offload-${folder}-lib)
  list(TRANSFORM layer_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/${folder}/)
  add_library(${target} STATIC ${layer_SOURCES})
  target_link_libraries(${target} PUBLIC offload-base)
  offload_unity_groups(${target})
  if(NOT layer_HEADERS)
    set(layer_HEADERS support)
  endif()
  target_precompile_headers(${target} REUSE_FROM offload-${layer_HEADERS}-headers)

  set(visible ${folder})
  foreach(used IN LISTS layer_USES)
    string(REPLACE / - used offload-${used}-lib)
    target_link_libraries(${target} PUBLIC ${used})
    get_target_property(theirs ${used} OFFLOAD_VISIBLE_FOLDERS)
    list(APPEND visible ${theirs})
  endforeach()
  list(REMOVE_DUPLICATES visible)
  set_target_properties(${target} PROPERTIES OFFLOAD_VISIBLE_FOLDERS "${visible}")

  list(JOIN visible , visible)
  add_custom_command(TARGET ${target} PRE_LINK VERBATIM
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DFOLDER=${folder}
            -DVISIBLE=${visible} -P ${PROJECT_SOURCE_DIR}/cmake/CheckLayer.cmake)
endfunction()
