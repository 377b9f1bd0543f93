// For a CPU, LLVM calls the C library for what it cannot do itself. For a GPU,
// it crashes or leaves the name undefined. Standard headers get there through
// __builtin_sin, __builtin_strlen and their like.

#ifndef OFFLOAD_DRIVER_FRONTEND_REPAIRS_LIBRARYCALLS_H
#define OFFLOAD_DRIVER_FRONTEND_REPAIRS_LIBRARYCALLS_H

namespace llvm {
class Module;
} // namespace llvm

namespace clang {
class CodeGenOptions;
} // namespace clang

namespace offload {

/// Defines those functions in \p M, from the vendor's libraries that \p Options
/// name and from runtime-glue/builtins/CLibrary.cpp.
void supplyLibraryCalls(llvm::Module &M, const clang::CodeGenOptions &Options);

} // namespace offload

#endif
