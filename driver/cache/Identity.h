// Tells one build of a program from another.

#ifndef OFFLOAD_DRIVER_CACHE_IDENTITY_H
#define OFFLOAD_DRIVER_CACHE_IDENTITY_H

#include "driver/cache/Store.h"
#include "support/Attempt.h"

namespace offload {

/// This program with LLVM and Clang, and the variables that they and the
/// vendors' tools read. Every key covers it, so the records of another version
/// are never found.
Digest ownIdentity();

/// The paths of the shared libraries in this process.
Strings loadedLibraries();

/// The content of \p Program, if that is ptxas, nvlink, fatbinary or lld
/// itself. Any other program in their place may run or read what no key covers.
/// \p Cache, which may be null, saves reading it again.
Attempt<Digest> toolIdentity(const Store *Cache, StringRef Program);

} // namespace offload

#endif
