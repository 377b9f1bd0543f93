// The edits of a host object that take llvm-objcopy's library.

#ifndef OFFLOAD_WRAPPER_OUTPUT_OBJECTCOPY_H
#define OFFLOAD_WRAPPER_OUTPUT_OBJECTCOPY_H

#include "support/LLVM.h"

namespace offload {

struct ObjectEdits {
  /// Pairs of an old name and a new one.
  std::vector<std::pair<std::string, std::string>> RenamedSections,
      RenamedSymbols;
  Strings RemovedSections;
  /// Names and contents of sections that a link is to leave out.
  std::vector<std::pair<std::string, StringRef>> ExcludedSections;
  /// A section group that is named after one of these is no longer merged with
  /// other objects' groups.
  Strings LocalSymbols;
  /// These go if they are local, and no relocation needs them.
  Strings UnneededSymbols;
  /// New weak symbols, absolute and of no value, at the end of the table.
  Strings AddedSymbols;
};

Expected<std::string> copyObject(StringRef Object, const ObjectEdits &Edits);

} // namespace offload

#endif
