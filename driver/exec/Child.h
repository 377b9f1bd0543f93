// The process that runs one job.

#ifndef OFFLOAD_DRIVER_EXEC_CHILD_H
#define OFFLOAD_DRIVER_EXEC_CHILD_H

#include "driver/exec/Descriptor.h"
#include "driver/graph/Graph.h"
#include <csignal>

namespace offload {

/// A job calls this before it opens a file. If that is a late input, the call
/// returns once the file is there, or ends the process if it never will be.
using AwaitFile = llvm::function_ref<void(StringRef Path)>;

/// Commands of this program run in a fork, which saves loading it again.
struct OwnProgram {
  std::string Path;
  int (*Main)(ArrayRef<std::string> Command, AwaitFile Await);
};

struct JobResult {
  int Status = 0;
  /// The signal that ended it, or 0.
  int Signal = 0;
  std::string Out, Err;

  bool succeeded() const { return Status == 0 && Signal == 0; }
};

/// Replaces this process, or returns why it could not.
Error execute(ArrayRef<std::string> Command);

class Child {
public:
  /// \p Stdin is a file to read in place of ours, or empty. \p Mask is the
  /// signal mask to run with.
  static Expected<Child> start(const Job &Work, const OwnProgram &Self,
                               StringRef Stdin, const sigset_t &Mask);

  /// Readable when it asks for its late inputs, or -1 if it will not.
  int lateChannel() const { return Channel.get(); }
  /// Reads that channel. False if it was merely closed.
  bool asksForLateInputs();
  void answer(bool InputsAreReady);

  void terminate() const;
  /// Empty if it is still running, unless we \p Wait.
  std::optional<JobResult> reap(bool Wait);

private:
  Child() = default;

  pid_t Pid = 0;
  Descriptor Out, Err, Channel;
};

/// A file that lives in memory, and a path that opens it from its start.
Descriptor memoryFile();
std::string pathOf(const Descriptor &File);

} // namespace offload

#endif
