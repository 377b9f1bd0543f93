// Offload binaries laid end to end: the form in which a host object carries
// its relocatable device code, in the section .llvm.offloading.

#ifndef OFFLOAD_BUNDLER_OFFLOADPACKAGE_H
#define OFFLOAD_BUNDLER_OFFLOADPACKAGE_H

#include "bundler/DeviceTarget.h"

namespace offload {

inline constexpr llvm::StringLiteral PackageSection = ".llvm.offloading";

/// The images that were found in a file, with the memory behind them.
struct Package {
  std::vector<DeviceImage> Images;
  std::vector<llvm::object::OffloadFile> Storage;
};

std::string writePackage(ArrayRef<DeviceImage> Images);

/// Reads a bare package, or the one inside a host object or bitcode file.
Expected<Package> readPackage(StringRef Bytes);

} // namespace offload

#endif
