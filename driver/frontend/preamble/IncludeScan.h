// Which headers a file may include, and which macros they may define. It reads
// the directives without evaluating any. That is rough, but the same for all
// passes, and far quicker than a preprocessor.

#ifndef OFFLOAD_DRIVER_FRONTEND_PREAMBLE_INCLUDESCAN_H
#define OFFLOAD_DRIVER_FRONTEND_PREAMBLE_INCLUDESCAN_H

#include "support/LLVM.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include <deque>
#include <map>

namespace clang {
class CompilerInvocation;
} // namespace clang

namespace offload {

struct ScannedFile {
  std::unique_ptr<llvm::MemoryBuffer> Buffer;
  /// All that it names, and those that are under no condition but its guard.
  llvm::SmallVector<const ScannedFile *> Includes, PlainIncludes;
  /// Those that it defines or undefines.
  llvm::SmallVector<StringRef> Macros;
  bool IsSystem = false;
  /// Whether it has #pragma once, or a guard around all of it.
  bool IsIncludedOnce = false;
  /// Whether it has an #include_next, or an #include of a macro.
  bool HasHiddenInclude = false;

  StringRef text() const { return Buffer->getBuffer(); }
};

/// A header, as one #include names it. File is null if there is none.
struct FoundHeader {
  std::string Name, Path;
  const ScannedFile *File = nullptr;
};

class IncludeScan {
public:
  explicit IncludeScan(const clang::CompilerInvocation &Options);
  /// Both also scan all that the file may include.
  FoundHeader open(StringRef Path);
  /// \p Spelling has its quotes or brackets. \p Includer is empty for an
  /// option.
  FoundHeader find(StringRef Spelling, StringRef Includer);

private:
  const ScannedFile *load(StringRef Path, bool IsSystem);
  FoundHeader search(StringRef Spelling, StringRef Includer, bool IsInSystem);
  void scan(StringRef Path, ScannedFile &File);
  void scanPending();

  const clang::CompilerInvocation &Options;
  /// By their clang::frontend::IncludeDirGroup.
  std::multimap<unsigned, StringRef> Folders;
  std::map<llvm::sys::fs::UniqueID, ScannedFile> Files;
  std::deque<std::pair<std::string, ScannedFile *>> Pending;
};

} // namespace offload

#endif
