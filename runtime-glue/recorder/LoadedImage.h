// A fat binary as the recording runtime sees it: the symbols that each of its
// architectures defines.

#ifndef OFFLOAD_RUNTIME_GLUE_RECORDER_LOADEDIMAGE_H
#define OFFLOAD_RUNTIME_GLUE_RECORDER_LOADEDIMAGE_H

#include "support/LLVM.h"
#include "llvm/ADT/StringSet.h"

namespace offload {

class LoadedImage {
public:
  /// \p Descriptor is the argument of __cudaRegisterFatBinary or its HIP twin.
  static Expected<LoadedImage> load(const void *Descriptor);

  StringRef runtime() const { return Runtime; }
  Strings architectures() const;

  /// Fails unless every architecture defines \p Name, with \p Size if given.
  Error check(StringRef Name, std::optional<uint64_t> Size) const;

  /// Whether the loader can look \p Name up. Clang also registers a static
  /// variable that is merely marked "used", which stays local.
  bool exports(StringRef Name) const { return !Hidden.contains(Name); }

private:
  struct Code {
    std::string Arch;
    llvm::StringMap<uint64_t> Sizes;
    std::string Ptx;
  };

  Error addCode(StringRef Arch, StringRef Bytes);
  Error addFatBinary(StringRef Bytes);
  Error addBundle(StringRef Bytes);

  StringRef Runtime;
  std::vector<Code> Codes;
  llvm::StringSet<> Hidden;
};

} // namespace offload

#endif
