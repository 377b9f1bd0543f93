// Opens and edits the module in a bitcode file.

#ifndef OFFLOAD_SUPPORT_FILES_BITCODE_H
#define OFFLOAD_SUPPORT_FILES_BITCODE_H

#include "support/LLVM.h"

namespace llvm {
class Module;
} // namespace llvm

namespace offload {

bool isBitcode(StringRef Bytes);

/// Calls \p Read with the module, whose functions are not loaded yet.
Error inspectBitcode(StringRef Bytes,
                     llvm::function_ref<Error(llvm::Module &)> Read);

/// The file after \p Edit. One for ThinLTO gets a new summary.
Expected<std::string>
editBitcode(StringRef Bytes, llvm::function_ref<void(llvm::Module &)> Edit);

/// Since LLVM 23, LTO knows a symbol by a GUID that the bitcode stores. This
/// recomputes those, for \p Code whose names were replaced in place. Other
/// code than bitcode stays as it is.
Expected<std::string> withFreshGUIDs(StringRef Code);

} // namespace offload

#endif
