// Holds what the host registers against the device images, and against the
// table that the host linker made. Each function describes the mismatches, with
// their cures.

#ifndef OFFLOAD_WRAPPER_VERIFY_VERIFICATION_H
#define OFFLOAD_WRAPPER_VERIFY_VERIFICATION_H

#include "wrapper/select/Manifest.h"

namespace offload {

/// Before the device links: the objects that have no code for one of them.
Strings verifyCoverage(const LinkManifest &Manifest, ArrayRef<DeviceLink> Links,
                       SymbolCache &Symbols);

/// Every entry is in every linked image of its kind, with its size.
Expected<Strings> verifyImages(const LinkManifest &Manifest,
                               ArrayRef<DeviceImage> Images);

/// The table in the host linker's \p Output has those entries and no others.
/// (TableCheck.cpp)
Strings verifyTable(const LinkManifest &Manifest, StringRef Output,
                    StringRef OutputName);

/// The same for a link in whose inputs we found no relocatable device code.
Strings verifyNoTable(StringRef Output, StringRef OutputName);

} // namespace offload

#endif
