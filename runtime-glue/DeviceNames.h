// What Clang's names for kernels and device variables say.

#ifndef OFFLOAD_RUNTIME_GLUE_DEVICENAMES_H
#define OFFLOAD_RUNTIME_GLUE_DEVICENAMES_H

#include "support/LLVM.h"

namespace offload {

/// The ID of the compilation in the name of a static kernel or variable. Empty
/// for any other name.
StringRef compilationIDIn(StringRef Name);
StringRef withoutCompilationID(StringRef Name);

/// The parts of `__omp_offloading_DEVICE_FILE_FUNCTION_lLINE`, the name of an
/// OpenMP target region. Our compiles put an ID in place of the device.
struct RegionName {
  StringRef Device, File, Function, Line;

  static std::optional<RegionName> parse(StringRef Name);
};

/// Whether it is the host symbol by which libomptarget knows a region.
bool isRegionID(StringRef Name);

/// The length of our ID in a region of an inline function, which sources share.
inline constexpr size_t InlineRegionDigits = 8;

/// Ends the name of OpenMP's pointer to a `declare target link` variable.
inline constexpr llvm::StringLiteral LinkPointerSuffix = "_decl_tgt_ref_ptr";

/// The name as its source spells it, in quotes.
std::string quotedName(StringRef Name);

/// The kernel that the host function \p Stub launches; none if it is no stub.
/// There can be several guesses, since a name that ends in a digit runs into
/// the length of the next.
Strings kernelsOfStub(StringRef Stub);

} // namespace offload

#endif
