// What the CUDA, HIP and OpenMP runtimes expect of a program, as a table.

#ifndef OFFLOAD_RUNTIME_GLUE_RUNTIME_H
#define OFFLOAD_RUNTIME_GLUE_RUNTIME_H

#include "bundler/DeviceTarget.h"

namespace offload {

struct Runtime {
  OffloadKind Kind;
  StringRef Name;
  /// The library that defines the registration functions, as -l names it.
  StringRef Library;
  /// The function that takes an image. Only finished device code calls it.
  StringRef RegisterImage;
  /// The section that holds a linked image.
  StringRef ImageSection;
  uint64_t ImageAlignment;

  // CUDA and HIP alone.
  StringRef FunctionPrefix;
  StringRef DescriptorSection;
  uint32_t DescriptorMagic;
};

ArrayRef<Runtime> runtimes();

/// Null for a kind that we cannot register.
const Runtime *runtimeFor(OffloadKind Kind);

/// The section of the entry table, which all runtimes share.
inline constexpr llvm::StringLiteral EntrySection = "llvm_offload_entries";

/// Clang names each entry with this and the device symbol.
inline constexpr llvm::StringLiteral EntrySymbolPrefix = ".offloading.entry.";

/// A HIP object defines this, followed by the ID of its compilation.
inline constexpr llvm::StringLiteral HipIDPrefix = "__hip_cuid_";

/// An object from Clang's older HIP driver leaves these undefined, followed by
/// that ID, and unregisters the image itself.
inline constexpr llvm::StringLiteral HipImagePrefix = "__hip_fatbin";
inline constexpr llvm::StringLiteral HipHandlePrefix = "__hip_gpubin_handle";
inline constexpr llvm::StringLiteral HipUnregister = "__hipUnregisterFatBinary";
inline constexpr llvm::StringLiteral HipRegisterKernel =
    "__hipRegisterFunction";
inline constexpr llvm::StringLiteral HipRegisterVariable = "__hipRegisterVar";
inline constexpr llvm::StringLiteral HipRegisterManaged =
    "__hipRegisterManagedVar";
/// A link with such objects takes --wrap for these.
inline constexpr llvm::StringLiteral HipWrappedFunctions[] = {
    HipUnregister, HipRegisterKernel, HipRegisterVariable, HipRegisterManaged};

/// Host code calls this before it first uses a managed CUDA variable.
inline constexpr llvm::StringLiteral CudaLoadModule =
    "__offload_load_cuda_module";

/// Where a relocatable object from nvcc has its device code.
inline constexpr llvm::StringLiteral NvccRelocatableSection = "__nv_relfatbin";
/// A relocatable object from nvcc calls this, followed by its module's ID.
inline constexpr llvm::StringLiteral NvccRegisterPrefix =
    "__cudaRegisterLinkedBinary";

} // namespace offload

#endif
