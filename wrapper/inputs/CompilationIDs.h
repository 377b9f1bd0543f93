// Clang keeps the static kernels and variables of different objects apart on
// the device by putting an ID of the compilation, the -cuid, into their names.
// This deals with objects that have the same one.

#ifndef OFFLOAD_WRAPPER_INPUTS_COMPILATIONIDS_H
#define OFFLOAD_WRAPPER_INPUTS_COMPILATIONIDS_H

#include "bundler/ClangBundle.h"
#include "support/files/Symbols.h"
#include "wrapper/select/Manifest.h"

namespace offload {

inline constexpr llvm::StringLiteral IDCollisionCure =
    "compile each with a -cuid of its own, and link no object twice";

/// One source that is compiled twice, or that a cache delivers twice, gives
/// equal objects. If the host linker can take both, the later gets a new ID.
void separateCopies(ScannedInputs &Inputs);

/// Renames the HIP device code among the \p Entries of one object after its
/// host code, whose pass has chosen another ID than it was given.
Error giveDeviceHostID(llvm::MutableArrayRef<BundleEntry> Entries,
                       FileBytes &Memory);

/// Describes each pair of the \p Linked objects that clash. \p Manifest has
/// their entries.
Strings findIDCollisions(ArrayRef<const FatObject *> Linked,
                         const LinkManifest &Manifest, SymbolCache &Symbols,
                         bool AllowsDuplicates);

} // namespace offload

#endif
