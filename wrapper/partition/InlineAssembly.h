// Proves inline assembly inert: it defines no symbol, keeps no state, reads no
// file and cannot tell where its code is. Such text means the same in any
// module, however often it is copied.

#ifndef OFFLOAD_WRAPPER_PARTITION_INLINEASSEMBLY_H
#define OFFLOAD_WRAPPER_PARTITION_INLINEASSEMBLY_H

#include "support/Attempt.h"

namespace llvm {
class InlineAsm;
class Triple;
} // namespace llvm

namespace offload {

/// Only known instructions on operands, registers and numbers pass, and a
/// refusal quotes the first thing that is not one. The result lists the words
/// that are registers or modifiers unless the program has a symbol of that
/// name.
Attempt<Strings> proveInert(const llvm::InlineAsm &Assembly,
                            const llvm::Triple &Target);

} // namespace offload

#endif
