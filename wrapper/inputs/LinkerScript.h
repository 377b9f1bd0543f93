// Finds the files and folders that a linker script names.

#ifndef OFFLOAD_WRAPPER_INPUTS_LINKERSCRIPT_H
#define OFFLOAD_WRAPPER_INPUTS_LINKERSCRIPT_H

#include "support/LLVM.h"

namespace offload {

struct ScriptName {
  enum : uint8_t { File, Library, Folder } Kind;
  /// Without quotes, or without -l.
  StringRef Name;
  /// Where it stands in the script, with those.
  size_t At, Length;
};

struct LinkerScript {
  std::vector<ScriptName> Names;
  /// Whether it does nothing else, as with libc.so.
  bool OnlyNamesInputs = true;

  static LinkerScript read(StringRef Script);
};

} // namespace offload

#endif
