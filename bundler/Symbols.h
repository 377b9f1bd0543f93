// Lists the symbols of an object, a linked image or a bitcode file, for host
// and device alike.

#ifndef OFFLOAD_BUNDLER_SYMBOLS_H
#define OFFLOAD_BUNDLER_SYMBOLS_H

#include "bundler/LLVM.h"

namespace offload {

struct Symbol {
  std::string Name;
  bool Defined = false;
  bool Global = false;
  bool Weak = false;
  /// Known for ELF alone.
  uint64_t Size = 0;
  /// Known for bitcode alone.
  std::string Section;

  /// Whether a link has to find a definition elsewhere.
  bool isNeeded() const { return !Defined && !Weak; }
  bool isExported() const { return Defined && Global; }
};

Expected<std::vector<Symbol>> readSymbols(StringRef Bytes);

/// Does what a linker does with an archive: marks more \p Files as \p Taken
/// until none is left that defines a symbol which the taken ones need. \p Names
/// are for errors.
Error takeDefiners(ArrayRef<StringRef> Files, ArrayRef<std::string> Names,
                   std::vector<bool> &Taken);

} // namespace offload

#endif
