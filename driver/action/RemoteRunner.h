// Sends actions to another machine through a launcher such as srun. They and
// their results are files in the temporary folder, which both machines see.
// Those carry checksums, so whatever goes wrong only has the work done here.

#ifndef OFFLOAD_DRIVER_ACTION_REMOTERUNNER_H
#define OFFLOAD_DRIVER_ACTION_REMOTERUNNER_H

#include "driver/action/Action.h"
#include "driver/action/JobServices.h"

namespace offload {

class RemoteRunner : public ActionRunner {
public:
  /// \p Next gets the actions that must run here after all, and may be null.
  RemoteRunner(const JobServices &Services, ActionRunner *Next)
      : Services(Services), Next(Next) {}

  /// The job holds no slot while it waits.
  ActionResults run(ArrayRef<Action> Actions) override;

private:
  ActionResults send(ArrayRef<Action> Actions) const;

  JobServices Services;
  ActionRunner *Next;
};

/// The other machine's end: runs the request in \p Path, and writes the reply.
Error serveRemoteActions(StringRef Path);

} // namespace offload

#endif
