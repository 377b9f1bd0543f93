// Link-time optimization of NVPTX bitcode, which nvlink cannot read.

#ifndef OFFLOAD_WRAPPER_COMPILE_NVPTXLTO_H
#define OFFLOAD_WRAPPER_COMPILE_NVPTXLTO_H

#include "wrapper/compile/CodeOptions.h"
#include "wrapper/select/DeviceInputs.h"
#include "llvm/ADT/StringSet.h"

namespace offload {

/// Compiles the bitcode among \p Files into one PTX module. Cubins only say
/// which symbols have to stay, besides those that the host has \p Registered.
Expected<std::string> compileToPtx(ArrayRef<DeviceFile> Files,
                                   const CodeOptions &Options,
                                   const llvm::StringSet<> &Registered);

} // namespace offload

#endif
