// Asks the host linker which archive members it takes, by a trial link.

#ifndef OFFLOAD_WRAPPER_SELECT_LINKERPROBE_H
#define OFFLOAD_WRAPPER_SELECT_LINKERPROBE_H

#include "support/files/Symbols.h"
#include "wrapper/inputs/InputScan.h"

namespace offload {

/// The indexes of the \p Objects that the link \p Command takes, in the order
/// in which it reads them. No two may have the same name. The trial's files
/// start with \p Scratch.
Expected<std::vector<size_t>> probeLinker(const Strings &Command,
                                          ArrayRef<InputObject> Objects,
                                          SymbolCache &Symbols,
                                          StringRef Scratch);

} // namespace offload

#endif
