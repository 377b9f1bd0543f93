// --allow-multiple-definition for the device. nvlink has no such option.

#ifndef OFFLOAD_WRAPPER_DUPLICATES_H
#define OFFLOAD_WRAPPER_DUPLICATES_H

#include "wrapper/MemberSelection.h"

namespace offload {

/// Makes each definition weak that an earlier input has too.
Error keepFirstDefinitions(LinkContext &Link, DeviceLink &Device);

} // namespace offload

#endif
