// A module before optimization, as bytes from which a backend makes the very
// same output.

#ifndef OFFLOAD_DRIVER_FRONTEND_MODULEBYTES_H
#define OFFLOAD_DRIVER_FRONTEND_MODULEBYTES_H

#include "support/LLVM.h"

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace offload {

/// Bitcode, with the order of uses, the constants that nothing uses and the
/// counter that makes names unique, and without source offsets.
std::string saveModule(llvm::Module &M);
Expected<std::unique_ptr<llvm::Module>>
loadModule(StringRef Saved, StringRef Name, llvm::LLVMContext &Context);
/// The bitcode alone.
StringRef bitcodeIn(StringRef Saved);

/// Inline assembly carries its offset in all the text that the compiler read.
/// That means nothing after the compile, and any edit moves it.
void dropSourceOffsets(llvm::Module &M);

} // namespace offload

#endif
