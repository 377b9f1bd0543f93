// The warnings of a backend that can be given again for an equal module: those
// about a pragma that the optimizer could not follow.

#ifndef OFFLOAD_DRIVER_FRONTEND_BACKENDWARNINGS_H
#define OFFLOAD_DRIVER_FRONTEND_BACKENDWARNINGS_H

#include "support/LLVM.h"
#include <optional>
#include <tuple>

namespace llvm {
class DiagnosticInfo;
class Module;
} // namespace llvm

namespace offload {

struct BackendWarning {
  std::string Function, Pass, Text;
  /// Known only from debug information.
  std::string File, Folder;
  unsigned Line = 0, Column = 0;

  /// Empty if \p Info is of another kind.
  static std::optional<BackendWarning> of(const llvm::DiagnosticInfo &Info);

  friend auto fieldsOf(BackendWarning &W) {
    return std::tie(W.Function, W.Pass, W.Text, W.File, W.Folder, W.Line,
                    W.Column);
  }
};
using BackendWarnings = std::vector<BackendWarning>;

struct CompiledModule {
  std::string Code;
  BackendWarnings Warnings;
};

/// Whether \p Info is a remark that nobody has asked for.
bool isUnwantedRemark(const llvm::DiagnosticInfo &Info);

/// Clang then finds their places in the source as it is now. If one is not for
/// \p M, it gives none and returns false.
bool warnAgain(llvm::Module &M, const BackendWarnings &Warnings);

} // namespace offload

#endif
