// Reads a linker's command line far enough to find the files that it names.

#ifndef OFFLOAD_WRAPPER_INPUTS_LINKLINE_H
#define OFFLOAD_WRAPPER_INPUTS_LINKLINE_H

#include "support/LLVM.h"

namespace offload {

/// One mention of a file.
struct LinkFile {
  std::string Path;
  /// An object between --start-lib and --end-lib.
  bool Lazy = false;
  /// After --whole-archive.
  bool Whole = false;
  /// The index of the file's first mention, by whatever path.
  size_t First = 0;
  /// The index of the linker script that names it, if one does.
  std::optional<size_t> Script;
  /// The arguments that name it, or the characters in that script.
  size_t At = 0, Length = 0;
  /// Whether those arguments are -T and a script.
  bool IsMainScript = false;
  /// The argument ahead of which an object can go, to come just before it.
  size_t Slot = 0;
};

struct LinkLine {
  /// With response files expanded.
  Strings Args;
  /// In order, with libraries looked up and linker scripts followed. A file
  /// that is named by its path need not exist.
  std::vector<LinkFile> Files;
  /// What follows each -l, found or not.
  Strings Libraries;
  /// The libraries and files that are not there, as the line spells them.
  Strings Missing;
  Strings SearchPaths;
  std::string Output = "a.out";

  bool Relocatable = false;
  bool Shared = false;
  bool Static = false;
  /// Whether the first of several definitions wins, with no error.
  bool AllowsDuplicates = false;
  /// Whether its files' symbols alone decide which members are taken: every
  /// file is there, and we know each option and script to have no say.
  bool IsOrdinary = true;

  /// \p Args does not include the linker's own name.
  static Expected<LinkLine> parse(ArrayRef<std::string> Args);

  /// Whether lib<Stem>... is on the line, in any form.
  bool names(StringRef Stem) const;
};

} // namespace offload

#endif
