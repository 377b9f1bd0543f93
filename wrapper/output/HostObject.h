// Makes the host objects that carry device code.

#ifndef OFFLOAD_WRAPPER_OUTPUT_HOSTOBJECT_H
#define OFFLOAD_WRAPPER_OUTPUT_HOSTOBJECT_H

#include "bundler/DeviceTarget.h"
#include "runtime-glue/VariableGuards.h"

namespace offload {

enum class HostForm : uint8_t { Object, Bitcode, Text };

struct WrapOptions {
  std::string HostTriple;
  /// Whether the object is for a severing link.
  bool Relocatable = false;
  HostForm As = HostForm::Object;
  /// The symbols by which objects that register themselves find the HIP image.
  Strings SharedSymbols;
  /// The host symbols that other libraries and the program must not preempt.
  Strings ProtectedSymbols;
  /// Those that must not preempt a shared library's.
  Strings HiddenSymbols;
  /// Past about twice as many, an address may be registered again. The default
  /// is for a link that we do not see.
  uint64_t MostEntries = 100'000;
  /// The IDs of the CUDA modules in nvcc's format.
  Strings NvccModules;
  bool IsAllNvcc = false;
  /// Whether host code calls CudaLoadModule.
  bool LoadsOnDemand = false;
  OpenMPVariables Variables;
};

/// An object that registers linked \p Images: fat binaries for CUDA and HIP,
/// and one image for each OpenMP target.
Expected<std::string> wrapImages(ArrayRef<DeviceImage> Images,
                                 const WrapOptions &Options);

/// An object with nothing in it but the relocatable \p Images.
Expected<std::string> embedImages(ArrayRef<DeviceImage> Images,
                                  StringRef HostTriple);

} // namespace offload

#endif
