// What LLVM 22 and 23 spell differently, where several files need it.

#ifndef OFFLOAD_SUPPORT_LLVMVERSIONS_H
#define OFFLOAD_SUPPORT_LLVMVERSIONS_H

#include "support/LLVM.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Object/OffloadBinary.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/TargetParser/TargetParser.h"
#if LLVM_VERSION_MAJOR >= 23
#include "llvm/TargetParser/AMDGPUTargetParser.h"
#endif

namespace offload {

inline llvm::DataExtractor littleEndianReader(StringRef Bytes) {
#if LLVM_VERSION_MAJOR >= 23
  return {Bytes, /*IsLittleEndian=*/true};
#else
  return {Bytes, /*IsLittleEndian=*/true, /*AddressSize=*/8};
#endif
}

/// LLVM 22 writes a binary for each image, and 23 one for all.
inline std::string writeOffloadBinaries(
    ArrayRef<llvm::object::OffloadBinary::OffloadingImage> Images) {
#if LLVM_VERSION_MAJOR >= 23
  return Images.empty()
             ? ""
             : llvm::object::OffloadBinary::write(Images).str().str();
#else
  std::string Bytes;
  for (const auto &Each : Images)
    Bytes += llvm::object::OffloadBinary::write(Each).str();
  return Bytes;
#endif
}

} // namespace offload

#endif
