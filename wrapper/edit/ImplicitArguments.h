// AMD's runtime passes each kernel further arguments, such as the size of its
// blocks. Code object version 5 gave them another layout, and bitcode has the
// offsets of its own version built in.

#ifndef OFFLOAD_WRAPPER_EDIT_IMPLICITARGUMENTS_H
#define OFFLOAD_WRAPPER_EDIT_IMPLICITARGUMENTS_H

#include "support/LLVM.h"

namespace llvm {
class Module;
} // namespace llvm

namespace offload {

/// Has \p M run under the other layout than its own. Each function that reads
/// the arguments gets a copy of them as it expects them.
Error convertImplicitArguments(llvm::Module &M, bool ToVersion4);

} // namespace offload

#endif
