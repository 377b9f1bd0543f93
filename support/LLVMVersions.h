// What LLVM 22 and 23 spell differently, where several files need it.

#ifndef OFFLOAD_SUPPORT_LLVMVERSIONS_H
#define OFFLOAD_SUPPORT_LLVMVERSIONS_H

#include "support/LLVM.h"
#include "llvm/Config/llvm-config.h"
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

} // namespace offload

#endif
