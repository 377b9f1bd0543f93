// Link-time optimization of NVPTX bitcode, which nvlink cannot read.

#ifndef OFFLOAD_WRAPPER_NVPTXLTO_H
#define OFFLOAD_WRAPPER_NVPTXLTO_H

#include "bundler/LLVM.h"
#include "llvm/ADT/StringSet.h"

namespace offload {

struct NvptxLtoOptions {
  std::string Triple, Arch;
  Strings Features;
  unsigned OptLevel = 2;
  /// What the host registers, which must stay even if it is hidden.
  llvm::StringSet<> Registered;
};

/// Compiles the bitcode among \p Paths into one PTX module. Cubins only say
/// which symbols have to stay, and archives give the members that are needed.
Expected<std::string> compileToPtx(ArrayRef<std::string> Paths,
                                   const NvptxLtoOptions &Options);

} // namespace offload

#endif
