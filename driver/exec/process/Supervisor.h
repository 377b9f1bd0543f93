// What a job's process can ask of the executor, and tell it.

#ifndef OFFLOAD_DRIVER_EXEC_PROCESS_SUPERVISOR_H
#define OFFLOAD_DRIVER_EXEC_PROCESS_SUPERVISOR_H

#include "driver/exec/process/Descriptor.h"
#include "driver/graph/Graph.h"

namespace offload {

/// A job calls this before it opens a file. If that is a late input, the call
/// returns once the file is there, or ends the process if it never will be.
using AwaitFile = llvm::function_ref<void(StringRef Path)>;

/// Each gives up the job's slot. All but Idle are answered once the job has a
/// slot again.
enum class Request : char { LateInputs, Leader, Idle, Slot };

class Supervisor {
public:
  Supervisor(const Job &Work, Descriptor Channel, Descriptor Notes)
      : Work(Work), Channel(std::move(Channel)), Notes(std::move(Notes)) {}

  /// See AwaitFile.
  void awaitFile(StringRef Path) const;
  /// Waits for the late inputs, and says whether they came.
  bool awaitLateInputs() const { return ask(Request::LateInputs); }
  /// Returns once the first job of its family has ended.
  void awaitLeader() const { ask(Request::Leader); }
  /// Lets other jobs have its slot while it runs \p Wait.
  void whileIdle(llvm::function_ref<void()> Wait) const;
  /// Adds a line for --offload-explain.
  void note(const Twine &Line) const;

private:
  bool ask(Request What) const;

  const Job &Work;
  Descriptor Channel, Notes;
};

} // namespace offload

#endif
