// Compiles what nvcc accepts, where no hook of Clang's can. Clang's errors say
// which tokens to edit, and the pass starts again with those edits. An edit
// that fails is withdrawn, so that the errors of the last round are those of
// the source. A pass without errors pays nothing.

#ifndef OFFLOAD_DRIVER_FRONTEND_NVCC_CORRECTIONS_CORRECTIONS_H
#define OFFLOAD_DRIVER_FRONTEND_NVCC_CORRECTIONS_CORRECTIONS_H

#include "driver/frontend/nvcc/corrections/Rules.h"
#include "llvm/ADT/MapVector.h"
#include <map>

namespace offload {

class Corrections {
public:
  /// \p Args follow -cc1.
  explicit Corrections(ArrayRef<std::string> Args) : Args(Args) {}

  /// Those of this round.
  Strings arguments() const;
  /// Listens to this round's compiler, if its source is in nvcc's dialect.
  void watch(clang::CompilerInstance &Compiler);
  /// Whether a round that has failed is to have another. If so, this takes back
  /// what the job has printed.
  bool startAgain();

private:
  class Listener;

  struct Outcome {
    /// The place of the error that the edits are to cure.
    TokenID Error;
    bool IsWithdrawn = false;
  };

  ArrayRef<std::string> Args;
  llvm::MapVector<TokenEdits, Outcome, std::map<TokenEdits, unsigned>> Made;
  /// Where this round has had errors.
  llvm::DenseSet<TokenID> Errors;
  bool HasNew = false;
  unsigned Round = 1;
};

} // namespace offload

#endif
