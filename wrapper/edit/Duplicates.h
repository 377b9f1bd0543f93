// Has a linker choose the right one of several definitions, by making them weak
// or strong.

#ifndef OFFLOAD_WRAPPER_EDIT_DUPLICATES_H
#define OFFLOAD_WRAPPER_EDIT_DUPLICATES_H

#include "wrapper/select/MemberSelection.h"

namespace offload {

/// --allow-multiple-definition for the device, since nvlink has no such option.
/// Makes each definition weak that an earlier input has too.
Error keepFirstDefinitions(LinkContext &Link, DeviceLink &Device);

/// Of several weak functions, nvlink takes the one with the fewest registers,
/// and the host linker the first. Makes the first strong where that may matter.
Error preferFirstWeakFunctions(LinkContext &Link, DeviceLink &Device);

/// Applies withFreshGUIDs to the code of objects that the link has renamed.
Error refreshGUIDs(LinkContext &Link, DeviceLink &Device);

/// Makes the first host definition of each of the SeveredNamesakes strong.
Error outrankSeveredNamesakes(LinkContext &Link,
                              ArrayRef<const FatObject *> Linked);

} // namespace offload

#endif
