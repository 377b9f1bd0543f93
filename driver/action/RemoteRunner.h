// Sends actions to another machine through a launcher such as srun. They and
// their results are files in the temporary folder, which both machines see.
// Those carry checksums, so whatever goes wrong only has the work done here.

#ifndef OFFLOAD_DRIVER_ACTION_REMOTERUNNER_H
#define OFFLOAD_DRIVER_ACTION_REMOTERUNNER_H

#include "driver/action/Action.h"
#include "driver/exec/Supervisor.h"
#include "support/process/Alarm.h"

namespace offload {

/// What the jobs of a command share.
struct Launcher {
  Launcher(Strings Command, std::string Folder)
      : Command(std::move(Command)), Folder(std::move(Folder)) {}
  /// The program and its options.
  Strings Command;
  std::string Folder;
  /// Once a job has been lost, no more are sent.
  Alarm Lost;
};

/// One job's way to the launcher. Both are null for a step that a person runs.
struct RemoteExecutor {
  const Launcher *Cluster = nullptr;
  const Supervisor *Job = nullptr;

  explicit operator bool() const {
    return Cluster && !Cluster->Lost.isRaised();
  }
};

class RemoteRunner : public ActionRunner {
public:
  /// \p Next gets the actions that must run here after all, and may be null.
  RemoteRunner(RemoteExecutor Remote, ActionRunner *Next)
      : Remote(Remote), Next(Next) {}

  /// The job holds no slot while it waits.
  ActionResults run(ArrayRef<Action> Actions) override;

private:
  ActionResults send(ArrayRef<Action> Actions) const;

  RemoteExecutor Remote;
  ActionRunner *Next;
};

/// The other machine's end: runs the request in \p Path, and writes the reply.
Error serveRemoteActions(StringRef Path);

} // namespace offload

#endif
