// Gives ptxas the slots that are free as it starts. Its threads do not change
// the machine code, and their number is taken out of the cubin again.

#ifndef OFFLOAD_DRIVER_REUSE_THREADEDASSEMBLER_H
#define OFFLOAD_DRIVER_REUSE_THREADEDASSEMBLER_H

#include "driver/reuse/Reuse.h"

namespace offload {

/// Says whether it has written the job's output and printed its messages. If
/// not, it has left no trace, and \p Ptxas is still to be run.
bool assembleWithThreads(const Run &Job, const JobCommand &Ptxas);

} // namespace offload

#endif
