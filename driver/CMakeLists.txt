# Each layer may use those that it names, and those that they use.

offload_layer(driver/graph USES bundler
  SOURCES
    Graph.cpp
    Job.cpp
    Print.cpp
    StepOptions.cpp
    TemporaryPaths.cpp)

offload_layer(driver/cache USES support
  SOURCES
    CommandRecord.cpp
    DependencyManifest.cpp
    FileWatch.cpp
    HttpClient.cpp
    Identity.cpp
    Probes.cpp
    Record.cpp
    RecordingFileSystem.cpp
    RemoteStore.cpp
    Settings.cpp
    Store.cpp)
target_include_directories(offload-driver-cache-lib
  SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})

offload_layer(driver/options USES bundler
  SOURCES
    CommandLine.cpp
    CudaCodes.cpp
    DeviceOptions.cpp
    OwnOptions.cpp
    WrapperLine.cpp)
target_link_libraries(offload-driver-options-lib PUBLIC ${CLANG_CPP_LIBRARY})
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/options)
add_custom_command(OUTPUT options/OwnOptions.inc VERBATIM
  DEPENDS options/OwnOptions.td
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen -gen-opt-parser-defs
          -I ${LLVM_INCLUDE_DIR} -o options/OwnOptions.inc
          ${CMAKE_CURRENT_SOURCE_DIR}/options/OwnOptions.td)
target_sources(offload-driver-options-lib PRIVATE options/OwnOptions.inc)
target_include_directories(offload-driver-options-lib
  SYSTEM PUBLIC ${PROJECT_BINARY_DIR})

offload_layer(driver/toolchain
  USES driver/cache driver/graph driver/options runtime-glue
  SOURCES
    ClangArguments.cpp
    ClangDriver.cpp
    HostCompiler.cpp
    HostMacros.cpp
    HostOptions.cpp
    NvccHints.cpp
    NvccPass.cpp
    NvccWarnings.cpp
    PrecompiledHeader.cpp
    Installation.cpp
    OpenMPRuntime.cpp
    sdks/CudaSearch.cpp
    sdks/RocmSearch.cpp
    sdks/Sdks.cpp
    sdks/Search.cpp
    sdks/StandIn.cpp
    SdkIdentity.cpp
    ToolAnswers.cpp
    ToolDetails.cpp
    ToolOptions.cpp
    VendorTools.cpp)

offload_layer(driver/exec USES driver/graph
  SOURCES
    Child.cpp
    Executor.cpp
    Staging.cpp
    Supervisor.cpp
    report/Diagnostics.cpp
    report/DiskSpace.cpp
    report/JobLog.cpp
    report/ProgressLine.cpp
    report/Report.cpp
    report/Timeline.cpp
    slots/JobSlots.cpp
    slots/Jobserver.cpp
    slots/MachineLoad.cpp)

offload_layer(driver/frontend HEADERS clang
  USES driver/cache driver/toolchain wrapper
  SOURCES
    BackendWarnings.cpp
    BackendWatch.cpp
    DeviceLibraries.cpp
    Frontend.cpp
    HeaderWatch.cpp
    InterfaceCheck.cpp
    ModuleBytes.cpp
    ObservedCompile.cpp
    OptionClasses.cpp
    PartBackend.cpp
    Screening.cpp
    SourceWatch.cpp
    internals/Admission.cpp
    internals/DebugFileSwap.cpp
    internals/HeldDiagnostics.cpp
    internals/HostEntries.cpp
    internals/MainFileSwap.cpp
    internals/Placeholder.cpp
    internals/PrivateAccess.cpp
    internals/SearchPathSwap.cpp
    internals/TokenTrace.cpp
    internals/Trials.cpp
    internals/VariableOrder.cpp
    nvcc/Approximations.cpp
    nvcc/ByteCopies.cpp
    nvcc/CrossCalls.cpp
    nvcc/DeviceBodies.cpp
    nvcc/EnumRanges.cpp
    nvcc/ExecutionSpaces.cpp
    nvcc/GccNames.cpp
    nvcc/GompCalls.cpp
    nvcc/HostFeatures.cpp
    nvcc/IndexVariables.cpp
    nvcc/LocalRestrict.cpp
    nvcc/MemoryOrder.cpp
    nvcc/NvccCode.cpp
    nvcc/PairAssignment.cpp
    nvcc/Pragmas.cpp
    nvcc/Recoveries.cpp
    nvcc/Spaces.cpp
    nvcc/Textures.cpp
    nvcc/Tokens.cpp
    nvcc/Warnings.cpp
    nvcc/corrections/ConstantRules.cpp
    nvcc/corrections/Corrections.cpp
    nvcc/corrections/ExtensionRules.cpp
    nvcc/corrections/NameRules.cpp
    nvcc/corrections/Rules.cpp
    nvcc/corrections/TokenEdits.cpp
    nvcc/corrections/UnusedTemplates.cpp
    optimizer/Addresses.cpp
    optimizer/Copies.cpp
    optimizer/EarlySums.cpp
    optimizer/Inlining.cpp
    optimizer/LoopCounters.cpp
    optimizer/Peepholes.cpp
    optimizer/Pipeline.cpp
    optimizer/ReadOnlyLoads.cpp
    optimizer/Recomputation.cpp
    optimizer/RegisterPressure.cpp
    optimizer/SharedAddresses.cpp
    optimizer/Unrolling.cpp
    preamble/FirstHeader.cpp
    preamble/IncludeScan.cpp
    preamble/LeadingIncludes.cpp
    preamble/PausedCompile.cpp
    preamble/Stops.cpp
    repairs/DeviceRepairs.cpp
    repairs/DeviceVariables.cpp
    repairs/HostInterface.cpp
    repairs/HostRepairs.cpp
    repairs/HostSymbols.cpp
    repairs/LambdaNumbers.cpp
    repairs/LibraryCalls.cpp
    repairs/LongDouble.cpp
    repairs/ManagedVariables.cpp
    repairs/RepairedAction.cpp
    repairs/RestrictedPointers.cpp
    repairs/StableFileIDs.cpp
    repairs/TailRecursion.cpp
    repairs/UniqueNames.cpp
    repairs/UnsetValues.cpp
    sharing/OtherPreprocessor.cpp
    sharing/SharedBackend.cpp
    sharing/Sharing.cpp
    sharing/TargetComparison.cpp
    targets/Amd.cpp
    targets/Nvidia.cpp
    targets/TargetFrontend.cpp
    targets/nvidia/BackendRepairs.cpp
    targets/nvidia/ClassParameters.cpp
    targets/nvidia/CopiedConstants.cpp
    targets/nvidia/GroupRegistration.cpp
    targets/nvidia/KernelAttributes.cpp
    targets/nvidia/MatrixSpaces.cpp
    targets/nvidia/SharedConversions.cpp
    targets/nvidia/SharedProducts.cpp)
set(c_library ${PROJECT_BINARY_DIR}/lib/offload-clang/c-library.bc)
set_source_files_properties(frontend/repairs/LibraryCalls.cpp PROPERTIES
  OBJECT_DEPENDS ${c_library} COMPILE_DEFINITIONS OFFLOAD_C_LIBRARY="${c_library}")
add_dependencies(offload-driver-frontend-lib c-library)
# These use private members of Clang and LLVM. docs/architecture.md says which.
set_source_files_properties(
  frontend/internals/DebugFileSwap.cpp
  frontend/internals/HeldDiagnostics.cpp
  frontend/internals/HostEntries.cpp
  frontend/internals/MainFileSwap.cpp
  frontend/internals/Placeholder.cpp
  frontend/internals/PrivateAccess.cpp
  frontend/internals/SearchPathSwap.cpp
  frontend/internals/TokenTrace.cpp
  PROPERTIES COMPILE_OPTIONS -fno-access-control)

offload_layer(driver/action USES driver/exec driver/frontend
  SOURCES
    Action.cpp
    ActionCache.cpp
    JobServices.cpp
    LocalRunner.cpp
    PartBuilder.cpp
    RemoteRunner.cpp)

offload_layer(driver/parts USES driver/action
  SOURCES
    Batch.cpp
    Pipeline.cpp
    SplitCompile.cpp)

offload_layer(driver/steps USES driver/parts
  SOURCES
    ContainerSteps.cpp
    DependencyFile.cpp
    LinkSteps.cpp
    OwnJobs.cpp
    SelectStep.cpp
    SplitLinkStep.cpp
    VerifySteps.cpp)

offload_layer(driver/reuse USES driver/steps
  SOURCES
    Check.cpp
    Checkout.cpp
    CommandRecorder.cpp
    CompileAttempt.cpp
    CompileCache.cpp
    CompileJob.cpp
    GroupedTool.cpp
    ImageStub.cpp
    ParseExchange.cpp
    Reuse.cpp
    ThreadedAssembler.cpp
    ToolJob.cpp
    preamble/Choice.cpp
    preamble/Demand.cpp
    preamble/Pool.cpp
    preamble/RemoteObserver.cpp
    preamble/Server.cpp)

offload_layer(driver/plan USES driver/frontend
  SOURCES
    CompilationID.cpp
    CompileDetails.cpp
    Gencode.cpp
    Groups.cpp
    JobDetails.cpp
    KeptFiles.cpp
    PassOutputs.cpp
    Planner.cpp
    RequestedInputs.cpp
    Source.cpp
    Workspace.cpp
    link/DeviceLink.cpp
    link/FatBinary.cpp
    link/HostDriver.cpp
    link/Link.cpp
    link/LinkInputs.cpp
    link/RuntimeLibraries.cpp
    link/SdkMatch.cpp
    link/Select.cpp
    link/SplitLink.cpp
    targets/Amd.cpp
    targets/AmdgpuInputs.cpp
    targets/Cpu.cpp
    targets/Nvidia.cpp
    targets/TargetPlanner.cpp)

offload_layer(driver/summary USES driver/cache driver/exec
  SOURCES
    Activity.cpp
    Summary.cpp)

offload_layer(driver/dialects USES driver/toolchain
  SOURCES
    Dialect.cpp
    Hipcc.cpp
    Nvcc.cpp
    NvccAnswers.cpp
    NvccArchitectures.cpp
    NvccFlags.cpp
    NvccLine.cpp
    NvccOptions.cpp
    Sccache.cpp)

offload_layer(driver/doctor USES driver/frontend
  SOURCES
    Doctor.cpp)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_executable(offload-clang main.cpp)
target_link_libraries(offload-clang PRIVATE
  offload-driver-dialects-lib offload-driver-doctor-lib offload-driver-plan-lib
  offload-driver-reuse-lib offload-driver-summary-lib)
add_dependencies(offload-clang offload-builtins)
# The cache tells builds of the driver apart by this.
target_link_options(offload-clang PRIVATE LINKER:--build-id)
foreach(name offload-clang++ offload-linker-wrapper offload-hipcc)
  add_custom_command(TARGET offload-clang POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink
            offload-clang ${PROJECT_BINARY_DIR}/bin/${name})
endforeach()
# This spares each user the trials, for as long as LLVM stays the same.
add_custom_command(TARGET offload-clang POST_BUILD
  COMMAND offload-clang --offload-step=trials)

# It must not load LLVM, so it has its own copy of the sources that it needs, and
# links LLVM's support library statically.
add_executable(offload-nvcc
  direct/main.cpp
  cache/CommandRecord.cpp
  cache/DependencyManifest.cpp
  cache/HttpClient.cpp
  cache/Probes.cpp
  cache/Record.cpp
  cache/RemoteStore.cpp
  cache/Settings.cpp
  cache/Store.cpp
  ../support/Digest.cpp
  ../support/files/FileBytes.cpp
  ../support/files/PathText.cpp
  ../support/process/Alarm.cpp)
set_target_properties(offload-nvcc PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(offload-nvcc SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
target_link_libraries(offload-nvcc PRIVATE offload-settings LLVMSupport ${CMAKE_DL_LIBS})
# ccache and sccache tell compilers apart by this file's time or content, so it
# has to change whenever the driver does.
add_custom_command(OUTPUT driver-id VERBATIM
  DEPENDS offload-clang ${PROJECT_SOURCE_DIR}/cmake/DriverID.cmake
  COMMAND ${CMAKE_COMMAND} -DDRIVER=$<TARGET_FILE:offload-clang> -DOUTPUT=driver-id
          -P ${PROJECT_SOURCE_DIR}/cmake/DriverID.cmake)
target_sources(offload-nvcc PRIVATE driver-id)
set(driver_id ${CMAKE_CURRENT_BINARY_DIR}/driver-id)
set_target_properties(offload-nvcc PROPERTIES LINK_DEPENDS ${driver_id})
target_link_options(offload-nvcc PRIVATE @${driver_id}
  LINKER:--gc-sections,--as-needed)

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
