// Tells one build of a program from another.

#ifndef OFFLOAD_DRIVER_CACHE_IDENTITY_H
#define OFFLOAD_DRIVER_CACHE_IDENTITY_H

#include "driver/cache/Store.h"

namespace offload {

/// This program with LLVM and Clang, and the variables that they and the
/// vendors' tools read. Every key covers it, so the records of another version
/// are never found.
Digest ownIdentity();

/// The program's content, which is read once. Empty if it cannot be.
Digest programIdentity(const Store &Cache, StringRef Program);

} // namespace offload

#endif
