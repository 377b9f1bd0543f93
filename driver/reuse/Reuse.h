// The layer between the executor and the jobs. In each job's own process, it
// finds the result in the cache, or runs the job by the shortest safe way.

#ifndef OFFLOAD_DRIVER_REUSE_REUSE_H
#define OFFLOAD_DRIVER_REUSE_REUSE_H

#include "driver/action/RemoteRunner.h"
#include "driver/cache/CommandRecord.h"
#include "driver/cache/Identity.h"
#include "driver/cache/Settings.h"
#include "driver/graph/Graph.h"

namespace offload {

struct Reuse {
  const Graph &Plan;
  /// Null if there is no cache, and NoCache then says why.
  const Store *Cache = nullptr;
  bool KeepsResults = true, UsesPreambles = true, SharesParses = true;
  std::string NoCache;
  /// Whether a job may divide its work, into parts or among threads.
  bool Splits = true;
  /// Null unless work is sent to other machines.
  const Launcher *Cluster = nullptr;
  PreambleLimits Limits;
  /// Whether each job that may take a shortcut is also run without.
  bool Checks = false;
  /// Whether the command's result is to be kept as a whole too.
  bool RecordsCommand = false;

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

  /// Runs it without reusing anything. The second also says why.
  int execute() const;
  int runWithoutShortcuts(const Twine &Why) const;
  /// For --offload-explain and the statistics.
  void reused(StringRef Stage, const Twine &How = "") const;
  void ran(StringRef Stage, const Twine &Why) const;
  /// The time from \p Since, which timeNow() gave, has gone to no use.
  void lost(const Twine &Cause, int64_t Since) const;

  /// Says that its result is the same for as long as \p Facts hold.
  void relyOn(const Premises &Facts) const;

  /// Null unless results are kept.
  const Store *results() const {
    return Policy.KeepsResults ? Policy.Cache : nullptr;
  }
  JobServices services() const {
    return {&Executor, results(), Policy.Cluster, workspace(), Policy.Splits};
  }
  /// Whether it is a tool's run for one group of kernels.
  bool isForOneGroup() const;
  StringRef workspace() const;
  bool isTemporary(StringRef Path) const;
};

/// A key that also covers this program.
template <class... Types> Digest keyOf(const Types &...Fields) {
  return digestOfFields(ownIdentity(), Fields...);
}
/// One that covers the current folder too.
template <class... Types> Digest localKeyOf(const Types &...Fields) {
  return keyOf(currentFolder(), Fields...);
}

/// replaceFile(), for where a failure only rules a shortcut out.
bool writeWhole(StringRef Path, StringRef Bytes);

/// Writes the outputs of \p Result to the paths of \p Work's, and prints its
/// messages. If it cannot, it prints nothing and returns false.
bool deliver(const JobOutline &Work, const ActionResult &Result);

/// The first difference between two commands, for a person, or empty.
std::string changedArgument(ArrayRef<std::string> Old,
                            ArrayRef<std::string> New);

int runCompile(const Run &Job); // CompileJob.cpp
int runTool(const Run &Job);    // ToolJob.cpp
/// The same without the cache.
int runToolAfresh(const Run &Job);
/// The result that the cache has for a tool's job.
std::optional<ActionResult> findToolResult(const Run &Job);
/// How many groups of kernels a tool is to run for. (GroupedTool.cpp)
size_t countGroups(const Run &Job);
int runForEachGroup(const Run &Job, size_t Groups);
int runBothWays(const Run &Job,
                llvm::function_ref<int()> WithShortcuts); // Check.cpp

} // namespace offload

#endif
