// Offload binaries laid end to end: the form in which a host object carries
// its relocatable device code, in the section .llvm.offloading.
//
// LLVM writes them for us. Its reader wants aligned memory, which an archive's
// members are not, and follows the offsets of strings unchecked, so we read
// them ourselves.

#ifndef OFFLOAD_BUNDLER_OFFLOADPACKAGE_H
#define OFFLOAD_BUNDLER_OFFLOADPACKAGE_H

#include "bundler/DeviceTarget.h"

namespace offload {

inline constexpr llvm::StringLiteral PackageSection = ".llvm.offloading";

bool isPackage(StringRef Bytes);

std::string writePackage(ArrayRef<DeviceImage> Images);

/// The images point into \p Bytes. LLVM's reader would copy each, to align it.
Expected<std::vector<DeviceImage>> readPackage(StringRef Bytes);

/// Takes one offload binary off the front of \p Rest. LLVM 22 writes version 1,
/// which has one image, and LLVM 23 version 2, which may have several.
Expected<std::vector<DeviceImage>> consumeOffloadBinary(StringRef &Rest);

} // namespace offload

#endif
