// The work that can be sent away. Each function returns nothing if the work is
// to be done here. errandStep() is the other end of all three.

#ifndef OFFLOAD_DRIVER_LAUNCH_ERRANDS_H
#define OFFLOAD_DRIVER_LAUNCH_ERRANDS_H

#include "driver/launch/Launcher.h"
#include "driver/steps/PartBuilder.h"

namespace offload {

/// Runs a device pass's backend on a module from saveModule(). The first field
/// is the output.
std::optional<Record> compileAway(const Courier &Away,
                                  ArrayRef<std::string> Args, StringRef Module);

/// Runs a ptxas job, and writes and prints what that would.
bool assembleAway(const Courier &Away, const Job &Work);

/// One result for each part's bitcode.
std::vector<CompiledPart> buildPartsAway(const Courier &Away,
                                         const PartTools &Tools,
                                         ArrayRef<std::string> Bitcode);

} // namespace offload

#endif
