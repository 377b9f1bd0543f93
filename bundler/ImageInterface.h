// What host code can ask of a device image: its kernels and its variables.

#ifndef OFFLOAD_BUNDLER_IMAGEINTERFACE_H
#define OFFLOAD_BUNDLER_IMAGEINTERFACE_H

#include "support/LLVM.h"
#include "llvm/ADT/StringMap.h"
#include <set>

namespace offload {

struct ImageInterface {
  /// The size of each of a kernel's parameters, and the one size of a variable.
  llvm::StringMap<std::vector<uint64_t>> Kernels, Variables;
  /// AddressSanitizer does.
  bool PadsVariables = false;
};

/// Empty for a format other than a cubin, PTX, a code object or bitcode.
Expected<std::optional<ImageInterface>> readInterface(StringRef Bytes);

/// The same as lines of text, to compare two builds of one program.
struct Exports {
  /// Each has a name and its sizes.
  std::set<std::string> Kernels, Variables;
};

/// Of finished code, or of an archive of such code.
Expected<Exports> listExports(StringRef Bytes);

} // namespace offload

#endif
