// Reads a linker's command line far enough to find the files that it names.

#ifndef OFFLOAD_WRAPPER_LINKLINE_H
#define OFFLOAD_WRAPPER_LINKLINE_H

#include "bundler/LLVM.h"

namespace offload {

struct LinkFile {
  std::string Path;
  /// An object between --start-lib and --end-lib.
  bool Lazy = false;
};

struct LinkLine {
  /// In order, with libraries looked up and linker scripts followed. A file
  /// that is named by its path need not exist.
  std::vector<LinkFile> Files;
  /// What follows each -l, found or not.
  Strings Libraries;
  Strings SearchPaths;
  bool Relocatable = false;
  bool Static = false;

  /// \p Args does not include the linker's own name.
  static Expected<LinkLine> parse(ArrayRef<std::string> Args);

  /// Whether lib<Stem>... is on the line, in any form.
  bool names(StringRef Stem) const;
};

/// The place in a linker's command where more objects can go: ahead of the
/// user's own, and of any library.
Strings::iterator objectSlot(Strings &Command);

} // namespace offload

#endif
