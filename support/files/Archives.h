// Lists the members of a static library, and writes one.

#ifndef OFFLOAD_SUPPORT_FILES_ARCHIVES_H
#define OFFLOAD_SUPPORT_FILES_ARCHIVES_H

#include "support/files/FileBytes.h"

namespace offload {

struct ArchiveMember {
  std::string Name;
  /// The file behind a thin archive's member.
  std::string Path;
  /// Empty if that file is missing, which a linker minds only if it needs it.
  StringRef Bytes;
};

bool isArchive(StringRef Bytes);

/// A thin archive's members are looked for beside \p Path, and kept in
/// \p Memory.
Expected<std::vector<ArchiveMember>>
readArchive(StringRef Path, StringRef Bytes, FileBytes &Memory);

/// A regular archive with a symbol index.
Expected<std::string> archiveOf(ArrayRef<ArchiveMember> Members);
Error writeArchive(StringRef Path, ArrayRef<ArchiveMember> Members);

} // namespace offload

#endif
