# offload_unity_groups(TARGET) prepares a target for CMAKE_UNITY_BUILD, which
# halves the time of a full build. Clang and LLVM have many names in common, so
# only sources that use the same namespace are compiled together.

function(offload_unity_groups target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(STRINGS ${source} used REGEX "^using namespace " LIMIT_COUNT 1)
    if(NOT used MATCHES "namespace ([a-z]+)")
      set(CMAKE_MATCH_1 llvm)
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${CMAKE_MATCH_1})
  endforeach()
endfunction()
