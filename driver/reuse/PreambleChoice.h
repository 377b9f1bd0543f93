// Finds a preamble for a compile, and builds one where that is likely to pay.

#ifndef OFFLOAD_DRIVER_REUSE_PREAMBLECHOICE_H
#define OFFLOAD_DRIVER_REUSE_PREAMBLECHOICE_H

#include "driver/reuse/CompileKeys.h"

namespace offload {

struct ChosenPreamble {
  Record Kept;
  Findings Found;
  LeadingIncludes Skipped;
  bool IsNew = false;

  ArrayRef<StringRef> fields() const;
};

/// \p IsBeingEdited says that nothing but the source changed since its last
/// compile. \p StillWanted is asked before the cost of building one is spent.
/// An error says why there is none.
Expected<ChosenPreamble> choosePreamble(const Run &Job, ArrayRef<Peer> Peers,
                                        bool IsBeingEdited,
                                        llvm::function_ref<bool()> StillWanted);

} // namespace offload

#endif
