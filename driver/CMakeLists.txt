add_library(offload-driver STATIC
  cache/FileFacts.cpp
  cache/HttpClient.cpp
  cache/Identity.cpp
  cache/Record.cpp
  cache/RecordingFileSystem.cpp
  cache/RemoteStore.cpp
  cache/Settings.cpp
  cache/Store.cpp
  doctor/Doctor.cpp
  exec/Alarm.cpp
  exec/DiskSpace.cpp
  exec/HugePages.cpp
  exec/Ending.cpp
  exec/Apart.cpp
  exec/Child.cpp
  exec/Descendants.cpp
  exec/Diagnostics.cpp
  exec/Executor.cpp
  exec/FreeMemory.cpp
  exec/JobSlots.cpp
  exec/Jobserver.cpp
  exec/MachineLoad.cpp
  exec/ProgressLine.cpp
  exec/Report.cpp
  exec/SignalWatch.cpp
  exec/Staging.cpp
  exec/Supervisor.cpp
  exec/Timeline.cpp
  frontend/ArchWatch.cpp
  frontend/BackendWatch.cpp
  frontend/DeviceRepairs.cpp
  frontend/Frontend.cpp
  frontend/LeadingIncludes.cpp
  frontend/ModuleBytes.cpp
  frontend/ObservedCompile.cpp
  frontend/Preamble.cpp
  frontend/PreambleBuild.cpp
  frontend/PreambleTrimming.cpp
  frontend/Screening.cpp
  frontend/SharedBackend.cpp
  frontend/Sharing.cpp
  frontend/SourceWatch.cpp
  frontend/StableFileIDs.cpp
  frontend/VariableOrder.cpp
  graph/Graph.cpp
  graph/Print.cpp
  launch/Errands.cpp
  launch/Launcher.cpp
  options/CommandLine.cpp
  options/DeviceOptions.cpp
  options/WrapperLine.cpp
  plan/AmdgpuInputs.cpp
  plan/CompilationID.cpp
  plan/Conditions.cpp
  plan/DeviceLink.cpp
  plan/FatBinary.cpp
  plan/Link.cpp
  plan/LinkInputs.cpp
  plan/PassOutputs.cpp
  plan/Planner.cpp
  plan/RuntimeLibraries.cpp
  plan/Source.cpp
  plan/SplitLink.cpp
  plan/Workspace.cpp
  reuse/Checkout.cpp
  reuse/CompileJob.cpp
  reuse/CompileKeys.cpp
  reuse/PreambleChoice.cpp
  reuse/Reuse.cpp
  reuse/ToolJob.cpp
  steps/ContainerSteps.cpp
  steps/DependencyFile.cpp
  steps/LinkSteps.cpp
  steps/PartBuilder.cpp
  steps/PartPlan.cpp
  steps/PartsStep.cpp
  steps/SelectStep.cpp
  steps/SplitStep.cpp
  steps/StepArgs.cpp
  steps/Steps.cpp
  steps/VerifySteps.cpp
  toolchain/ClangArguments.cpp
  toolchain/ClangDriver.cpp
  toolchain/Sdks.cpp
  toolchain/ToolOptions.cpp
  toolchain/VendorTools.cpp)
target_link_libraries(offload-driver
  PUBLIC offload-wrapper-lib ${CLANG_CPP_LIBRARY})
target_compile_definitions(offload-driver PUBLIC
  OFFLOAD_LLVM_BIN_DIR="${LLVM_TOOLS_BINARY_DIR}"
  OFFLOAD_LLVM_LIB_DIR="${LLVM_LIBRARY_DIR}")

target_include_directories(offload-driver SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
set_source_files_properties(doctor/Doctor.cpp PROPERTIES
  COMPILE_DEFINITIONS OFFLOAD_VERSION="${PROJECT_VERSION}")

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_executable(offload-clang main.cpp)
target_link_libraries(offload-clang PRIVATE offload-driver)
# The cache tells builds of the driver apart by this.
target_link_options(offload-clang PRIVATE LINKER:--build-id)
foreach(name offload-clang++ offload-linker-wrapper)
  add_custom_command(TARGET offload-clang POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink
            offload-clang ${PROJECT_BINARY_DIR}/bin/${name})
endforeach()

add_executable(offload-inspect
  inspect/ImageViews.cpp
  inspect/KernelViews.cpp
  inspect/SizeView.cpp
  inspect/Table.cpp
  inspect/main.cpp)
target_link_libraries(offload-inspect PRIVATE offload-wrapper-lib)

foreach(source Bundler Packager Wrapper)
  string(TOLOWER offload-${source} tool)
  add_executable(${tool} tools/${source}.cpp)
  target_link_libraries(${tool} PRIVATE offload-wrapper-lib)
endforeach()
