// Proves that an input gives a device linker no cause to read another file.
// Assembly can include one, and both bitcode and objects can ask for libraries.

#ifndef OFFLOAD_WRAPPER_COMPILE_SELFCONTAINED_H
#define OFFLOAD_WRAPPER_COMPILE_SELFCONTAINED_H

#include "support/Attempt.h"

namespace offload {

/// A refusal names what \p Bytes have that stands in the way.
Attempt<> proveSelfContained(StringRef Bytes);

} // namespace offload

#endif
