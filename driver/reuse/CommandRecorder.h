// Keeps the result of a whole command, if each of its jobs can say what its own
// result follows from.

#ifndef OFFLOAD_DRIVER_REUSE_COMMANDRECORDER_H
#define OFFLOAD_DRIVER_REUSE_COMMANDRECORDER_H

#include "driver/cache/CommandRecord.h"
#include "driver/cache/Store.h"
#include "driver/exec/report/Report.h"

namespace offload {

class CommandRecorder {
public:
  /// From here on, it notes what this process asks of its surroundings.
  explicit CommandRecorder(ArrayRef<std::string> Command);

  /// Stops that. Says whether the command may still be kept.
  bool endPlanning();
  void add(ArrayRef<FinishedJob> Unit, StringRef Workspace);
  /// Once all jobs have succeeded.
  void keep(const Store &Cache);

private:
  bool addPremises(const FinishedJob &Job);

  Digest Key;
  uint64_t Printed;
  std::optional<ProbeLog> Planning;
  CommandRecord Record;
  /// What the keys of tools have asked, such as the time of a source.
  std::vector<Probe> OfTools;
  llvm::StringSet<> Made, Sources;
  bool IsComplete = true;
};

} // namespace offload

#endif
