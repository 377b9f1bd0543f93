// The top-level statements of the PTX that LLVM writes.

#ifndef OFFLOAD_BUNDLER_TARGETS_PTXMODULE_H
#define OFFLOAD_BUNDLER_TARGETS_PTXMODULE_H

#include "support/Attempt.h"

namespace offload {

/// Removes the next token from \p Text, and returns it: a word, a string or one
/// other character. Space and comments are skipped. It is empty at the end.
StringRef takePtxToken(StringRef &Text);

struct PtxSymbol {
  enum : uint8_t { Variable, Function, Kernel } Kind = Variable;
  StringRef Name;
  /// Such as ".visible". Empty if it is local.
  StringRef Linkage;
  /// The whole statement after the linkage.
  StringRef Text;
  /// Of code: the start of the text, which declares it.
  StringRef Prototype;
  bool IsDefinition = false;
};

struct PtxModule {
  /// The version, the target and the size of addresses.
  std::string Header;
  /// The number and the quoted name of each source.
  std::vector<std::pair<StringRef, StringRef>> Files;
  /// The names of its debug sections, all of which are empty.
  std::vector<StringRef> Sections;
  std::vector<PtxSymbol> Symbols;

  /// It declines if \p Text has any other statement.
  static Attempt<PtxModule> read(StringRef Text);
  /// The statements of its files and sections.
  std::string ending() const;
};

} // namespace offload

#endif
