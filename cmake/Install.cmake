# What is installed, and the Debian package. The build tree has the same bin and
# lib, and every file in them finds the others by a relative path.

include(CMakePackageConfigHelpers)

set(package lib/cmake/OffloadClang)
file(GLOB_RECURSE files CONFIGURE_DEPENDS
  RELATIVE ${CMAKE_CURRENT_LIST_DIR}/package ${CMAKE_CURRENT_LIST_DIR}/package/*)
foreach(file IN LISTS files)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/package/${file} ${package}/${file}
    COPYONLY)
endforeach()
# find_package(hip) looks in any folder whose name starts with hip.
foreach(file FindRocmPackage.cmake hip-config.cmake hip-config-version.cmake)
  configure_file(${CMAKE_CURRENT_LIST_DIR}/hip-package/${file}
    lib/cmake/hip-offload-clang/${file} COPYONLY)
endforeach()
write_basic_package_version_file(${package}/OffloadClangConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)

set(programs offload-clang offload-nvcc offload-inspect offload-bundler
  offload-packager offload-wrapper)
set_target_properties(${programs} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ${programs} DESTINATION bin)
install(FILES ${PROJECT_BINARY_DIR}/bin/offload-clang++
  ${PROJECT_BINARY_DIR}/bin/offload-hipcc
  ${PROJECT_BINARY_DIR}/bin/offload-linker-wrapper DESTINATION bin)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/cmake
  ${PROJECT_BINARY_DIR}/lib/offload-clang DESTINATION lib)
if(OFFLOAD_CLANG_LLVM_SOURCE)
  set(runtime ${PROJECT_BINARY_DIR}/lib/offload-clang/openmp)
  add_custom_command(OUTPUT ${runtime}/nvptx64-nvidia-cuda/libompdevice.a
    COMMAND offload-clang --offload-build-runtime=${OFFLOAD_CLANG_LLVM_SOURCE}
      -o ${runtime}
    VERBATIM)
  add_custom_target(openmp-runtime ALL
    DEPENDS ${runtime}/nvptx64-nvidia-cuda/libompdevice.a)
endif()
install(DIRECTORY share/ DESTINATION share)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/offload-clang)
install(DIRECTORY docs examples gpu-check DESTINATION share/doc/offload-clang
  USE_SOURCE_PERMISSIONS)
install(FILES bench/make_solver.py DESTINATION share/doc/offload-clang/bench)

set(llvm ${LLVM_VERSION_MAJOR})
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME offload-clang)
set(CPACK_PACKAGE_CONTACT "The offload-clang developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY
  "compiler driver for CUDA, HIP and OpenMP offloading")
set(CPACK_PACKAGE_DESCRIPTION
  "It takes Clang's command line, runs the passes for each architecture in
parallel, reuses earlier work, and verifies that a link registers every kernel.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is run or loaded, and so does not show among the linked libraries.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${llvm}, clang-tools-${llvm}, \
libllvm${llvm}, lld-${llvm}, libomp-${llvm}-dev, liboffload-${llvm}-dev, libcurl4")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libclang-rt-${llvm}-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libamdhip64-dev, rocm-device-libs")
include(CPack)
