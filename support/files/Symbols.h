// Lists the symbols of an object, a linked image or a bitcode file, for host
// and device alike.

#ifndef OFFLOAD_SUPPORT_FILES_SYMBOLS_H
#define OFFLOAD_SUPPORT_FILES_SYMBOLS_H

#include "support/LLVM.h"
#include <map>

namespace offload {

struct Symbol {
  std::string Name;
  bool Defined = false;
  bool Global = false;
  bool Weak = false;
  /// Known for bitcode and 64-bit little-endian ELF.
  bool Hidden = false;

  /// Known for ELF alone.
  uint64_t Size = 0;
  /// Known for bitcode alone: its section, and whether it is marked as used.
  std::string Section;
  bool Retained = false;

  /// Whether a link has to find a definition elsewhere.
  bool isNeeded() const { return !Defined && !Weak; }
  bool isExported() const { return Defined && Global; }
};

Expected<std::vector<Symbol>> readSymbols(StringRef Bytes);

/// Reads each file's symbols once. The files must outlive it.
class SymbolCache {
public:
  /// Empty if the file is damaged, which its linker will report if it matters.
  ArrayRef<Symbol> of(StringRef Bytes);

private:
  std::map<const char *, std::vector<Symbol>> Files;
};

/// Does what a linker does with an archive: marks more \p Files as \p Taken
/// until none is left that defines a symbol which the taken ones need.
void takeDefiners(ArrayRef<StringRef> Files, SymbolCache &Symbols,
                  std::vector<bool> &Taken);

} // namespace offload

#endif
