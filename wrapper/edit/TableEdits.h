// Edits the entry table of a host object or bitcode file.

#ifndef OFFLOAD_WRAPPER_EDIT_TABLEEDITS_H
#define OFFLOAD_WRAPPER_EDIT_TABLEEDITS_H

#include "support/LLVM.h"

namespace offload {

/// The global variables that something besides their entry refers to in
/// \p Object. That is all of them if its table cannot be edited.
Expected<Strings> variablesInUse(StringRef Object);

/// The host's symbols for the \p Variables become local, so that a later use of
/// one fails to link.
Expected<std::string> removeEntries(StringRef Object,
                                    ArrayRef<std::string> Variables);

/// Without -fPIC the table is read-only. mold would keep that apart from the
/// writable pieces, and set the bounds around only one of the two.
Expected<std::string> makeTableWritable(StringRef Object);

} // namespace offload

#endif
