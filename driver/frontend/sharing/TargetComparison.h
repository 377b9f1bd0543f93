// Compares what Clang learns from two targets apart from their macros, for
// which the tokens answer.

#ifndef OFFLOAD_DRIVER_FRONTEND_SHARING_TARGETCOMPARISON_H
#define OFFLOAD_DRIVER_FRONTEND_SHARING_TARGETCOMPARISON_H

#include "driver/frontend/Frontend.h"

namespace offload {

/// Whether the parser and the code generator get the same answers from both.
bool haveSameTraits(const clang::CompilerInstance &A,
                    const clang::CompilerInstance &B);

/// Whether a builtin of their target means the same to both.
bool haveSameBuiltin(const clang::CompilerInstance &A,
                     const clang::CompilerInstance &B, unsigned ID);

inline constexpr llvm::StringLiteral TargetAttributes[] = {"target-cpu",
                                                           "target-features"};

/// What a compile with \p Args makes of one small function.
struct TrialCode {
  /// The values of its TargetAttributes.
  Strings Attributes;
  /// The module without them.
  std::string Rest;
};
std::optional<TrialCode> compileTrial(ArrayRef<std::string> Args);

} // namespace offload

#endif
