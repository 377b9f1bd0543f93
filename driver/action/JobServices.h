// What one of our own jobs can draw on. When a person runs it from a printed
// plan, it has no executor, no cache and no cluster.

#ifndef OFFLOAD_DRIVER_ACTION_JOBSERVICES_H
#define OFFLOAD_DRIVER_ACTION_JOBSERVICES_H

#include "driver/cache/Store.h"
#include "driver/exec/Supervisor.h"
#include "support/process/Alarm.h"

namespace offload {

/// Sends work to other machines. The jobs of a command share it.
struct Launcher {
  Launcher(Strings Command, std::string Folder)
      : Command(std::move(Command)), Folder(std::move(Folder)) {}
  /// The program and its options.
  Strings Command;
  std::string Folder;
  /// Once a job has been lost, no more are sent.
  Alarm Lost;
};

struct JobServices {
  const Supervisor *Executor = nullptr;
  const Store *Cache = nullptr;
  const Launcher *Cluster = nullptr;
  /// The graph's.
  StringRef Workspace;
  bool MaySplit = true;

  bool hasCluster() const { return Cluster && !Cluster->Lost.isRaised(); }
  /// Adds a line for --offload-explain.
  void note(const Twine &Line) const;
  /// See Supervisor. Without one, they run one after another.
  SubjobResults runSubjobs(ArrayRef<Job> Jobs) const;
};

} // namespace offload

#endif
