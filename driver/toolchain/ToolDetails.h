// Finds out whether the job of an assembler, an optimizer or a device linker
// may be cached, or be sent to another machine.

#ifndef OFFLOAD_DRIVER_TOOLCHAIN_TOOLDETAILS_H
#define OFFLOAD_DRIVER_TOOLCHAIN_TOOLDETAILS_H

#include "driver/graph/Job.h"

namespace offload {

/// \p Workspace is the graph's.
ToolDetails describeTool(const Job &Work, StringRef Workspace);

} // namespace offload

#endif
