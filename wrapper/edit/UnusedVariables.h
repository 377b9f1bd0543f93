// --offload-drop-unused: takes the HIP variables that neither host code nor
// device code uses out of the device link, and their entries out of the host
// objects.

#ifndef OFFLOAD_WRAPPER_EDIT_UNUSEDVARIABLES_H
#define OFFLOAD_WRAPPER_EDIT_UNUSEDVARIABLES_H

#include "wrapper/select/MemberSelection.h"

namespace offload {

/// Whether it may have such variables.
bool mayHaveUnusedVariables(const FatObject &Object);

/// Whether host code in any input, or in a later link, may refer to the
/// variable.
bool hostMayUse(LinkContext &Link, const HostEntry &Variable);

/// Edits the inputs of the device links, and rewrites the fat objects.
Error dropUnusedVariables(LinkContext &Link, Selection &Chosen);

} // namespace offload

#endif
