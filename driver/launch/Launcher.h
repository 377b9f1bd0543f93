// Hands work to another machine through a command such as srun. The work and
// its result are files in the temporary folder, which both machines see. They
// carry checksums, so whatever goes wrong only has the work done here.

#ifndef OFFLOAD_DRIVER_LAUNCH_LAUNCHER_H
#define OFFLOAD_DRIVER_LAUNCH_LAUNCHER_H

#include "driver/cache/Record.h"
#include "driver/exec/process/Supervisor.h"
#include "driver/exec/report/Alarm.h"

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

/// One job's way to the launcher.
class Courier {
public:
  /// \p To may be null.
  Courier(const Launcher *To, const Supervisor &Executor)
      : To(To), Executor(Executor) {}

  explicit operator bool() const { return To && !To->Lost.isRaised(); }

  /// Waits for the result, and holds no slot meanwhile. Empty if the work is to
  /// be done here after all.
  std::optional<Record> send(StringRef Errand,
                             ArrayRef<StringRef> Fields) const;

private:
  const Launcher *To;
  const Supervisor &Executor;
};

/// What the other machine has been sent.
struct Delivery {
  static Expected<Delivery> read(StringRef Path);

  /// With no fields, it asks the sender to do the work itself.
  Error reply(ArrayRef<StringRef> Result) const;

  std::string Path;
  StringRef Errand;
  Record Content;
};

} // namespace offload

#endif
