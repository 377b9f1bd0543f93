// The layer between the executor and the jobs. In each job's own process, it
// finds the result in the cache, or runs the job by the shortest safe way.

#ifndef OFFLOAD_DRIVER_REUSE_REUSE_H
#define OFFLOAD_DRIVER_REUSE_REUSE_H

#include "driver/cache/Settings.h"
#include "driver/exec/process/Supervisor.h"
#include "driver/launch/Launcher.h"
#include "driver/reuse/Checkout.h"

namespace offload {

struct Reuse {
  const Graph &Plan;
  /// Null if there is no cache, and NoCache then says why.
  const Store *Cache = nullptr;
  bool KeepsResults = true, UsesPreambles = true, SharesParses = true;
  std::string NoCache;
  /// Null unless work is sent to other machines.
  const Launcher *Cluster = nullptr;
  PreambleLimits Limits;
  /// Whether each job that may take a shortcut is also run without.
  bool Checks = false;

  /// A JobRunner.
  int operator()(const Job &Work, const Supervisor &Executor) const;
};

// What follows is shared among the files of this folder.

/// One job, with what all of its stages need.
class Run {
public:
  Run(const Reuse &Policy, const Job &Work, const Supervisor &Executor)
      : Policy(Policy), Work(Work), Executor(Executor) {}

  const Reuse &Policy;
  const Job &Work;
  const Supervisor &Executor;

  /// Runs it with no shortcut. The second also says why.
  int execute() const;
  int plainly(const Twine &Why) const;
  /// For --offload-explain and the statistics.
  void reused(StringRef Stage, const Twine &How = "") const;
  void ran(StringRef Stage, const Twine &Why) const;

  /// Null unless results are kept.
  const Store *results() const {
    return Policy.KeepsResults ? Policy.Cache : nullptr;
  }
  /// A key that also covers this program.
  static Digest key(StringRef Kind, ArrayRef<std::string> Fields);
  /// One that covers the current folder too.
  static Digest localKey(StringRef Kind, ArrayRef<std::string> Fields);
  bool isTemporary(StringRef Path) const;
  /// \p Text without the names of this command's temporary folders.
  std::string portable(StringRef Text) const;

  /// Keeps its outputs, and what it has printed.
  void keepResult(const Digest &Key) const;
  /// Writes and prints those again, if they are there.
  bool restoreResult(const Digest &Key, const Move &Paths = {}) const;

private:
  /// This may replace the process.
  int executeHere() const;
};

/// replaceFile(), for where a failure only rules a shortcut out.
bool writeWhole(StringRef Path, StringRef Bytes);

/// The first difference between two commands, for a person, or empty.
std::string changedArgument(ArrayRef<StringRef> Old, ArrayRef<std::string> New);

int runCompile(const Run &Job); // CompileJob.cpp
int runTool(const Run &Job);    // ToolJob.cpp
int runBothWays(const Run &Job,
                llvm::function_ref<int()> WithShortcuts); // Check.cpp

} // namespace offload

#endif
