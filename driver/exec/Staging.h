// Keeps the user's outputs out of sight until their unit is done. A driver that
// is killed then leaves no half-written program, none that is still unverified,
// and no object without its dependency file.

#ifndef OFFLOAD_DRIVER_EXEC_STAGING_H
#define OFFLOAD_DRIVER_EXEC_STAGING_H

#include "driver/graph/Graph.h"
#include "llvm/ADT/StringSet.h"
#include <map>

namespace offload {

class Staging {
public:
  /// Makes a folder beside each output that can be written elsewhere.
  explicit Staging(const Graph &Plan);
  Staging(const Staging &) = delete;
  ~Staging();

  bool redirects(JobID ID) const { return Staged.contains(ID); }
  /// The job as it is to run.
  Job redirected(JobID ID) const;
  /// Moves the files that \p Finished have made to their places.
  Error publish(ArrayRef<JobID> Finished) const;

private:
  std::string stagedPath(StringRef Output) const;
  void stage(const std::string &Output, ArrayRef<JobID> Users);

  const Graph &Plan;
  /// The outputs that each job writes elsewhere.
  std::map<JobID, Strings> Staged;
  llvm::StringSet<> Folders;
  /// The outputs that get a copy of their file.
  llvm::StringSet<> Streams;
};

/// Removes what is in the places of those jobs' outputs, however old.
void removeOutputs(const Graph &Plan,
                   llvm::function_ref<bool(JobID)> IsUnfinished);

} // namespace offload

#endif
