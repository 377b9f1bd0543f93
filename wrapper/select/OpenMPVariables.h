// Finds out which of a link's OpenMP variables its device code uses, for the
// guards that runtime-glue/VariableGuards.h describes.

#ifndef OFFLOAD_WRAPPER_SELECT_OPENMPVARIABLES_H
#define OFFLOAD_WRAPPER_SELECT_OPENMPVARIABLES_H

#include "wrapper/select/Manifest.h"

namespace offload {

/// Those that another image may have too, and whose value can change.
Expected<OpenMPVariables> findOpenMPVariables(LinkContext &Link,
                                              const Selection &Chosen,
                                              const LinkManifest &Manifest);

} // namespace offload

#endif
