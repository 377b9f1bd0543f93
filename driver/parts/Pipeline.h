// Builds the parts of a split compile or link. Each is an action, whose result
// comes from the cache, from another machine or from a free core, and is the
// same whichever it is. The caller partitions its code, and has its target join
// the results. docs/parts.md has the rules.

#ifndef OFFLOAD_DRIVER_PARTS_PIPELINE_H
#define OFFLOAD_DRIVER_PARTS_PIPELINE_H

#include "driver/parts/Batch.h"
#include "wrapper/partition/Partition.h"

namespace offload {

/// Bitcode that parts take their code from.
struct PartInput {
  StringRef Bytes;
  /// A file that holds it, or empty.
  std::string Path;
  /// Of the bytes. If it is empty, each part is loaded to find its key.
  Digest Content;
};

/// The results are in the order of the parts, and all usable. \p Summaries are
/// those of \p Inputs. A failure of the machine ends the process, since to go
/// on with the whole module would make the output depend on it.
Attempt<ActionResults> buildParts(Partition Split,
                                  std::vector<PartInput> Inputs,
                                  ArrayRef<Summary> Summaries,
                                  const PartSettings &Settings,
                                  const JobServices &Services);

} // namespace offload

#endif
