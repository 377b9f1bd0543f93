// A repair that needs the syntax tree. It hears of each declaration before
// Clang's code generator does.

#ifndef OFFLOAD_DRIVER_FRONTEND_REPAIRS_SOURCEREPAIR_H
#define OFFLOAD_DRIVER_FRONTEND_REPAIRS_SOURCEREPAIR_H

#include "clang/AST/ASTMutationListener.h"
#include "clang/Sema/SemaConsumer.h"
#include <memory>

namespace llvm {
class Module;
} // namespace llvm

namespace clang {
class CodeGenerator;
class CompilerInstance;
} // namespace clang

namespace offload {

struct HostInterface;

class SourceRepair : public clang::SemaConsumer,
                     public clang::ASTMutationListener {
public:
  /// The source is parsed, and the generator has yet to finish.
  virtual void beforeModule(clang::CodeGenerator &) {}
  /// The module is finished, and the syntax tree is still there. A shared parse
  /// has no device libraries in it yet, so for the same bytes on both paths, a
  /// device module may only get attributes here.
  virtual void afterModule(clang::CodeGenerator &, llvm::Module &) {}
};

using OwnedRepair = std::unique_ptr<SourceRepair>;

// Each is in the file of its name.
OwnedRepair deviceVariables(clang::CompilerInstance &Compiler);
OwnedRepair hostSymbols(clang::CompilerInstance &Compiler);
OwnedRepair lambdaNumbers();
/// Fills \p Interface in a host pass, and holds it against the device code.
OwnedRepair hostInterface(clang::CompilerInstance &Compiler,
                          HostInterface &Interface);
// These are in targets/nvidia/.
OwnedRepair classParameters();
OwnedRepair kernelAttributes();
// These are in nvcc/.
OwnedRepair deviceBodies(clang::CompilerInstance &Compiler);
OwnedRepair enumRanges();
OwnedRepair executionSpaces(clang::CompilerInstance &Compiler);
OwnedRepair gccNames();
OwnedRepair pairAssignment();

} // namespace offload

#endif
