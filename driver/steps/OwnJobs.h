// The jobs that this program runs itself: Clang's front end, as -cc1, and our
// own steps, as --offload-step=NAME.

#ifndef OFFLOAD_DRIVER_STEPS_OWNJOBS_H
#define OFFLOAD_DRIVER_STEPS_OWNJOBS_H

#include "driver/action/JobServices.h"

namespace offload {

/// Whether \p Command, which starts with a program name, is such a job.
bool isOwnJob(ArrayRef<std::string> Command);

/// Runs any job in this process, which another program may replace. Returns
/// the exit status.
int runCommand(const JobCommand &Command, const JobServices &Services);

/// The same for one of our own jobs, without an executor.
int runOwnJob(ArrayRef<std::string> Command);

} // namespace offload

#endif
