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

/// Each of the \p Requested architectures that no image serves, although there
/// are images for its vendor's GPUs.
Strings findUnservedArchitectures(ArrayRef<DeviceLink> Links,
                                  ArrayRef<std::string> Requested);

struct Mismatches {
  Strings Errors;
  /// Those with which a program can still run right.
  Strings Warnings;
};

/// Every entry is in every linked image of its kind, with its size.
/// \p HostUses is asked about a variable whose size is wrong.
Expected<Mismatches>
verifyImages(const LinkManifest &Manifest, ArrayRef<DeviceImage> Images,
             llvm::function_ref<bool(const HostEntry &)> HostUses);

/// The table in the host linker's \p Output has those entries and no others.
/// (TableCheck.cpp)
Strings verifyTable(const LinkManifest &Manifest, StringRef Output,
                    StringRef OutputName);

/// The same for a link in whose inputs we found no relocatable device code.
Strings verifyNoTable(StringRef Output, StringRef OutputName);

/// No variable is in two of its tables, as one can be that stock Clang has
/// severed.
Strings verifyTablesApart(StringRef Output, StringRef OutputName);

/// What \p Output shares with the shared libraries of its \p Link, and those
/// with each other, can be registered as it should. (LibraryCheck.cpp)
Strings verifyLibraries(const LinkContext &Link, StringRef Output,
                        StringRef OutputName);

} // namespace offload

#endif
