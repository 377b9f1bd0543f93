// --offload-doctor: says what this machine can build, and how to get the rest.

#ifndef OFFLOAD_DRIVER_DOCTOR_DOCTOR_H
#define OFFLOAD_DRIVER_DOCTOR_DOCTOR_H

#include "driver/options/CommandLine.h"

namespace offload {

/// Returns 1 if something that is installed does not work. The other options of
/// \p Line, such as --cuda-path, apply to the trial builds.
Expected<int> runDoctor(const CommandLine &Line);

} // namespace offload

#endif
