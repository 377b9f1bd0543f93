// What the sections of one host object say about its device code.

#ifndef OFFLOAD_WRAPPER_INPUTS_OBJECTSECTIONS_H
#define OFFLOAD_WRAPPER_INPUTS_OBJECTSECTIONS_H

#include "bundler/ClangBundle.h"
#include "runtime-glue/SdkRecord.h"
#include "support/files/FileBytes.h"
#include <set>

namespace offload {

struct ObjectSections {
  /// Relocatable code in the format of Clang's new driver, and of the older.
  std::vector<StringRef> Packages;
  std::vector<BundleEntry> Bundled;
  bool HasEntries = false;
  /// Bitcode counts as read-only, since it may turn out so.
  bool HasReadOnlyTable = false;
  bool HasSeveredTable = false;
  /// Whether there is a severed entry table without SHF_GNU_RETAIN.
  bool HasLooseTable = false;
  bool HasNvccCode = false;
  /// The runtimes that it hands an image to.
  std::set<OffloadKind> Registers;
  std::vector<SdkRecord> Sdks;
  uint64_t ImageBytes = 0;
};

/// Finds nothing in a file that is neither an object nor bitcode, or that is
/// damaged: the linker may have a plugin for it, and will complain if not.
ObjectSections readObjectSections(StringRef Bytes, FileBytes &Memory);

} // namespace offload

#endif
