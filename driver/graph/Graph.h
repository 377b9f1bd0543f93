// The jobs of one command, and the order that their files put them in.

#ifndef OFFLOAD_DRIVER_GRAPH_GRAPH_H
#define OFFLOAD_DRIVER_GRAPH_GRAPH_H

#include "bundler/LLVM.h"
#include "llvm/ADT/StringMap.h"

namespace offload {

enum class JobKind : uint8_t {
  Compile,
  Assemble,
  Package,
  Bundle,
  Unbundle,
  Join,
  Select,
  Split,
  Parts,
  Optimize,
  DeviceLink,
  Verify,
  Wrap,
  HostLink,
  Sever,
  Archive,
  Other
};

/// The name in printed plans.
StringRef kindName(JobKind Kind);

struct Job {
  JobKind Kind = JobKind::Other;
  /// The source file or link that it works towards. A unit's messages are
  /// printed together.
  std::string Unit;
  /// The architecture or "host", if the unit has such passes.
  std::string Arch;
  /// Compiles of one unit and family may turn out to see the same program.
  /// Empty if it has none.
  std::string Family;
  Strings Command;
  /// "-" is standard input.
  Strings Inputs;
  /// Inputs that it opens only near its end, so that it can start without them.
  Strings LateInputs;
  /// These are removed unless it succeeds.
  Strings Outputs;
  /// Reports and logs, which other jobs may write as well.
  Strings SideOutputs;
  /// One of its inputs, or empty. Each line of that file is an argument with
  /// which the command does a share of its work ahead of time.
  std::string BatchList;
  /// What to tell the user if it fails.
  std::string Hint;
  /// A command that reads its messages if it fails, and says more about them.
  Strings Explainer;
  bool TakesResponseFile = false;
};

using JobID = size_t;

class Graph {
public:
  struct Node : Job {
    /// The jobs that must succeed before it starts.
    std::vector<JobID> After;
    /// The jobs that make its late inputs.
    std::vector<JobID> LateAfter;
    /// The first job of its family, unless that is itself.
    std::optional<JobID> Leader;
  };

  /// Jobs are added in an order in which they could run one by one. Any order
  /// that keeps to the edges leaves the same files as that one.
  void add(Job Added);

  /// Adds a job for each of \p Arguments, which are from the batch list of the
  /// job \p Whole, and has that one wait for them.
  void addBatches(JobID Whole, ArrayRef<std::string> Arguments);

  ArrayRef<Node> jobs() const { return Nodes; }

  /// The job that last writes \p Path.
  const Node *producer(StringRef Path) const;

  /// A folder for temporary files, which must exist while jobs run, or empty.
  std::string Workspace;

private:
  struct FileUse {
    std::optional<JobID> Writer;
    std::vector<JobID> Readers;
  };

  std::vector<Node> Nodes;
  llvm::StringMap<FileUse> Files;
};

} // namespace offload

#endif
