// Makes preprocessed text say which SDK would compile it, so that a compiler
// cache in front of us never returns another one's object.

#ifndef OFFLOAD_DRIVER_TOOLCHAIN_SDKIDENTITY_H
#define OFFLOAD_DRIVER_TOOLCHAIN_SDKIDENTITY_H

#include "driver/toolchain/ClangDriver.h"
#include "driver/toolchain/sdks/Sdks.h"

namespace offload {

/// For the -E of a source that gets nothing of an SDK but its headers.
Strings sdkHeadersNotice();

/// Does nothing unless the command stops at -E, and \p Passes use an SDK.
void stateSdkIdentity(llvm::MutableArrayRef<ClangCommand> Passes,
                      Sdks &Installed);

} // namespace offload

#endif
