// A host object records which SDK it was compiled with, as a string in its
// .comment section or its llvm.ident. Partial links keep those strings.

#ifndef OFFLOAD_RUNTIME_GLUE_SDKRECORD_H
#define OFFLOAD_RUNTIME_GLUE_SDKRECORD_H

#include "bundler/DeviceTarget.h"
#include "llvm/Support/VersionTuple.h"

namespace offload {

struct SdkRecord {
  OffloadKind Kind;
  llvm::VersionTuple Release;

  /// "CUDA 13.0"
  std::string name() const;
  /// As it is stored.
  std::string text() const;
  /// Those among strings that each end with a null character.
  static std::vector<SdkRecord> findIn(StringRef Comments);
};

/// The driver gives a host pass the text as the value of this macro.
inline constexpr llvm::StringLiteral SdkMacro = "__OFFLOAD_CLANG_SDK";

} // namespace offload

#endif
