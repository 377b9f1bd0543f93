// Makes the host objects that carry device code.

#ifndef OFFLOAD_WRAPPER_HOSTOBJECT_H
#define OFFLOAD_WRAPPER_HOSTOBJECT_H

#include "bundler/ClangBundle.h"

namespace offload {

struct WrapOptions {
  std::string HostTriple;
  /// Whether the object is for a severing link.
  bool Relocatable = false;
  /// Whether to return the IR as text, in place of an object.
  bool EmitLLVM = false;
  /// The symbols by which objects that register themselves find the HIP image.
  Strings SharedSymbols;
};

/// An object that registers linked \p Images: fat binaries for CUDA and HIP,
/// and one image for each OpenMP target.
Expected<std::string> wrapImages(ArrayRef<DeviceImage> Images,
                                 const WrapOptions &Options);

/// An object with nothing in it but the relocatable \p Images.
Expected<std::string> embedImages(ArrayRef<DeviceImage> Images,
                                  StringRef HostTriple);

/// The object that Clang's older driver makes of the \p Entries: the host's,
/// with a section for each.
Expected<std::string> bundleIntoObject(StringRef Host,
                                       ArrayRef<BundleEntry> Entries);

} // namespace offload

#endif
