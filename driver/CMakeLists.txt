add_library(offload-driver STATIC
  cache/FileFacts.cpp
  cache/FileWatch.cpp
  cache/HttpClient.cpp
  cache/Identity.cpp
  cache/Record.cpp
  cache/RecordingFileSystem.cpp
  cache/RemoteStore.cpp
  cache/Settings.cpp
  cache/Store.cpp
  doctor/Doctor.cpp
  exec/Executor.cpp
  exec/Staging.cpp
  exec/process/Apart.cpp
  exec/process/Child.cpp
  exec/process/Descendants.cpp
  exec/process/Ending.cpp
  exec/process/HugePages.cpp
  exec/process/LocalSocket.cpp
  exec/process/SignalWatch.cpp
  exec/process/Supervisor.cpp
  exec/report/Alarm.cpp
  exec/report/Diagnostics.cpp
  exec/report/DiskSpace.cpp
  exec/report/JobLog.cpp
  exec/report/ProgressLine.cpp
  exec/report/Report.cpp
  exec/report/Timeline.cpp
  exec/slots/FreeMemory.cpp
  exec/slots/JobSlots.cpp
  exec/slots/Jobserver.cpp
  exec/slots/MachineLoad.cpp
  frontend/BackendWatch.cpp
  frontend/Findings.cpp
  frontend/Frontend.cpp
  frontend/ModuleBytes.cpp
  frontend/ObservedCompile.cpp
  frontend/OptionClasses.cpp
  frontend/Screening.cpp
  frontend/SourceWatch.cpp
  frontend/preamble/DebugFileSwap.cpp
  frontend/preamble/LeadingIncludes.cpp
  frontend/preamble/MainFileSwap.cpp
  frontend/preamble/PausedCompile.cpp
  frontend/repairs/DeviceRepairs.cpp
  frontend/repairs/HostRepairs.cpp
  frontend/repairs/StableFileIDs.cpp
  frontend/repairs/UniqueNames.cpp
  frontend/repairs/VariableOrder.cpp
  frontend/sharing/PeerPreprocessor.cpp
  frontend/sharing/SharedBackend.cpp
  frontend/sharing/Sharing.cpp
  frontend/sharing/TargetComparison.cpp
  frontend/sharing/TokenTrace.cpp
  graph/Graph.cpp
  graph/Print.cpp
  launch/Errands.cpp
  launch/Launcher.cpp
  options/CommandLine.cpp
  options/DeviceOptions.cpp
  options/WrapperLine.cpp
  plan/AmdgpuInputs.cpp
  plan/CompilationID.cpp
  plan/PassOutputs.cpp
  plan/Planner.cpp
  plan/Source.cpp
  plan/Workspace.cpp
  plan/link/Conditions.cpp
  plan/link/DeviceLink.cpp
  plan/link/FatBinary.cpp
  plan/link/Link.cpp
  plan/link/LinkInputs.cpp
  plan/link/RuntimeLibraries.cpp
  plan/link/SplitLink.cpp
  reuse/Check.cpp
  reuse/Checkout.cpp
  reuse/CompileJob.cpp
  reuse/CompileKeys.cpp
  reuse/PartsLink.cpp
  reuse/Reuse.cpp
  reuse/ToolJob.cpp
  reuse/preamble/Choice.cpp
  reuse/preamble/Pool.cpp
  reuse/preamble/RemoteObserver.cpp
  reuse/preamble/Server.cpp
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

# These use private members of Clang and LLVM. docs/architecture.md says which.
set_source_files_properties(
  frontend/SourceWatch.cpp
  frontend/preamble/DebugFileSwap.cpp
  frontend/preamble/MainFileSwap.cpp
  frontend/preamble/PausedCompile.cpp
  frontend/sharing/TokenTrace.cpp
  PROPERTIES COMPILE_OPTIONS -fno-access-control)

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
if(OFFLOAD_CLANG_SANITIZE)
  # It survives running out of memory, and ASan's operator new would not.
  target_link_options(offload-inspect PRIVATE -fno-sanitize-link-c++-runtime)
endif()

foreach(source Bundler Packager Wrapper)
  string(TOLOWER offload-${source} tool)
  add_executable(${tool} tools/${source}.cpp)
  target_link_libraries(${tool} PRIVATE offload-wrapper-lib)
endforeach()
