// --allow-multiple-definition for the device. nvlink has no such option.

#ifndef OFFLOAD_WRAPPER_EDIT_DUPLICATES_H
#define OFFLOAD_WRAPPER_EDIT_DUPLICATES_H

#include "wrapper/select/MemberSelection.h"

namespace offload {

/// Makes each definition weak that an earlier input has too.
Error keepFirstDefinitions(LinkContext &Link, DeviceLink &Device);

} // namespace offload

#endif
