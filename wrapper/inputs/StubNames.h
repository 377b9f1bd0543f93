// nvcc and offload-nvcc give a kernel's host stub the kernel's own name.
// Clang's objects, and those of earlier releases, define it only under another.

#ifndef OFFLOAD_WRAPPER_INPUTS_STUBNAMES_H
#define OFFLOAD_WRAPPER_INPUTS_STUBNAMES_H

#include "wrapper/inputs/InputScan.h"

namespace offload {

struct OtherName {
  /// As a caller spells it, and as its definition does.
  std::string Wanted, Defined;
  const InputObject *Definer;
  /// A linker cannot give another name to the symbol of a shared library.
  bool IsShared;
};

/// The kernels that one input asks for by nvcc's name, and that another defines
/// by Clang's. With \p HasUnseenCallers, it lists those that nothing asks for
/// too.
std::vector<OtherName> findOtherStubNames(const ScannedInputs &Inputs,
                                          bool HasUnseenCallers);

} // namespace offload

#endif
