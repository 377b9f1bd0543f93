// The jobs of one command, and the order that their files put them in.

#ifndef OFFLOAD_DRIVER_GRAPH_GRAPH_H
#define OFFLOAD_DRIVER_GRAPH_GRAPH_H

#include "driver/graph/Job.h"
#include "support/process/SharedPages.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Allocator.h"

namespace offload {

class Graph {
public:
  struct Node : JobOutline {
    /// The jobs that must succeed before it starts.
    std::vector<JobID> After;
    /// The jobs that make its late inputs.
    std::vector<JobID> LateAfter;
  };

  /// Jobs are added in an order in which they could run one by one. Any order
  /// that keeps to the edges leaves the same files as that one.
  void add(const Job &Added);

  /// Adds a job for the unit and target of \p Parent, which is running. It has
  /// no edges: its parent has seen to its inputs.
  JobID addSubjob(JobID Parent, const Job &Added);

  /// Planning leaves the graph strewn over a heap that is mostly free, and a
  /// fork pays for every page of that. This moves it into as few as it needs.
  /// Only subjobs may be added afterwards.
  void compact();

  ArrayRef<Node> nodes() const { return Nodes; }
  Job job(JobID ID) const;

  /// The job that last writes \p Path.
  std::optional<JobID> producer(StringRef Path) const;

  /// A folder for temporary files, which must exist while jobs run, or empty.
  std::string Workspace;
  /// Whether a failure leaves alone the outputs that no job has written to.
  bool KeepsOldOutputs = false;

private:
  struct FileUse {
    std::optional<JobID> Writer;
    std::vector<JobID> Readers;
  };
  void keep(const JobCommand &Command);

  std::vector<Node> Nodes;
  llvm::StringMap<FileUse> Files;
  /// Each job's command, encoded. Every job is a fork of this process, so on
  /// the heap they would make a command's cost grow with the square of its
  /// size.
  std::vector<StringRef> Commands;
  llvm::BumpPtrAllocatorImpl<SharedPages, 1 << 20> CommandMemory;
};

} // namespace offload

#endif
