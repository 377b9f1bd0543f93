// Keeps what is private to one source from sharing a name with another's.
//
// The planner's ID is a hash of the source's path and options. Under a prefix
// map, two sources can agree in both. So the host pass adds what two objects of
// one link cannot have in common: the names of their strong symbols. Unlike the
// source's text, those outlast most edits, and the device code stays reusable.

#ifndef OFFLOAD_DRIVER_FRONTEND_REPAIRS_UNIQUENAMES_H
#define OFFLOAD_DRIVER_FRONTEND_REPAIRS_UNIQUENAMES_H

#include "support/LLVM.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace llvm {
class Module;
} // namespace llvm

namespace offload {

/// Starts a -cuid that the planner has made of a path that other sources may
/// have too.
inline constexpr llvm::StringLiteral MappedIDPrefix = "mapped-";
/// The same, where the device code is not in the host's module, and the step
/// that bundles the two will give it the host's ID.
inline constexpr llvm::StringLiteral BundledIDPrefix = "mapped-bundled-";
/// In OpenMP's -cuid, this comes before a hash of the -D and -U options.
inline constexpr llvm::StringLiteral DefinitionsInID = "-definitions-";

/// Renames things in the module that \p Compiler has just generated.
void makeNamesUnique(clang::CompilerInstance &Compiler, llvm::Module &M);

} // namespace offload

#endif
