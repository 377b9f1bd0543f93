// The jobs that this program runs itself: Clang's front end, as -cc1, and our
// own steps, as --offload-step=NAME.

#ifndef OFFLOAD_DRIVER_STEPS_STEPS_H
#define OFFLOAD_DRIVER_STEPS_STEPS_H

#include "driver/frontend/Frontend.h"
#include "driver/steps/StepArgs.h"

namespace offload {

/// Whether \p Command, which starts with a program name, is such a job.
bool isOwnJob(ArrayRef<std::string> Command);

/// Runs it, and returns its exit status.
int runOwnJob(ArrayRef<std::string> Command, AwaitFile Await,
              const StepServices &Services = {});

} // namespace offload

#endif
