// What nvcc's dialect changes in a module before any pass has run.

#ifndef OFFLOAD_DRIVER_FRONTEND_NVCC_NVCCCODE_H
#define OFFLOAD_DRIVER_FRONTEND_NVCC_NVCCCODE_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace clang {
class FunctionDecl;
class NamedDecl;
} // namespace clang

namespace offload {

/// Marks the declaration of a function that only the other side has.
inline constexpr llvm::StringLiteral OtherSideAttribute = "offload-other-side";

/// Such a function keeps a symbol on this side, which other sources can name.
inline constexpr llvm::StringLiteral ExportedAttribute = "offload-exported";

/// For the module of either side.
void applyNvccDialect(llvm::Module &M);

/// Has threadIdx and its like read from the GPU's registers. The toolkit
/// declares them as variables. (IndexVariables.cpp)
void lowerIndexVariables(llvm::Module &M);

/// For device code, before keepMemoryOrder(). (Textures.cpp)
void lowerTextureCalls(llvm::Module &M);

/// For device code. (MemoryOrder.cpp)
void keepMemoryOrder(llvm::Function &F);

/// For a function of either side, before it is compiled. (ByteCopies.cpp)
void forgetAlignmentOfCopies(clang::FunctionDecl &Function);

/// For a function of a device pass, before it is compiled. (LocalRestrict.cpp)
void restrictParameters(clang::FunctionDecl &Function);

/// GCC's name for the function or variable whose name is \p Clangs.
/// (GccNames.cpp)
std::string gccNameOf(const clang::NamedDecl &Named, llvm::StringRef Clangs);

} // namespace offload

#endif
