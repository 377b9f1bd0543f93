// Runs a graph, as many jobs at once as there are slots for.

#ifndef OFFLOAD_DRIVER_EXEC_EXECUTOR_H
#define OFFLOAD_DRIVER_EXEC_EXECUTOR_H

#include "driver/exec/report/Report.h"
#include "driver/exec/report/Timeline.h"
#include "driver/exec/slots/JobSlots.h"

namespace offload {

/// Returns the exit status. After a failure, every job that does not depend on
/// it still runs, so that what is printed does not depend on timing. Subjobs
/// are added to \p Plan.
Expected<int> runGraph(Graph &Plan, JobRunner Run, JobSlots &Slots,
                       const Reporter &Messages, Timeline &Times);

} // namespace offload

#endif
