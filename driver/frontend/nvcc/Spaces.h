// On which side a function runs, by nvcc's rules.

#ifndef OFFLOAD_DRIVER_FRONTEND_NVCC_SPACES_H
#define OFFLOAD_DRIVER_FRONTEND_NVCC_SPACES_H

#include "support/LLVM.h"
#include "clang/Basic/SourceLocation.h"

namespace llvm {
class Module;
} // namespace llvm

namespace clang {
class CodeGenerator;
class CompilerInstance;
class FunctionDecl;
} // namespace clang

namespace offload {

struct Spaces {
  bool Host = false, Device = false;

  bool has(bool OnDevice) const { return OnDevice ? Device : Host; }
  bool isOneSided() const { return Host != Device; }
};

/// What this one declaration says.
Spaces writtenSpaces(const clang::FunctionDecl &Function);

/// \p IsRelaxed lets every constexpr function run on both sides.
Spaces spacesOf(const clang::FunctionDecl &Function, bool IsRelaxed);

/// Whether the definition is the host's alone, although device code may call a
/// function of that name, as with a program's own malloc or operator new.
bool replacesHostLibrary(const clang::FunctionDecl &Function);

/// Whether GCC would see the code at \p Where, which is being parsed.
bool isInHostCode(const clang::CompilerInstance &Compiler,
                  clang::SourceLocation Where);

/// Marks the functions of the other side that \p M refers to, and reports the
/// calls that nvcc does. \p Unchecked has the places of the pragmas that allow
/// such calls. (CrossCalls.cpp)
void checkCrossCalls(clang::CodeGenerator &Generator, llvm::Module &M,
                     bool IsRelaxed, ArrayRef<clang::SourceLocation> Unchecked);

} // namespace offload

#endif
