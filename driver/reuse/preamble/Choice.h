// Finds a preamble for a compile, and starts one where that is likely to pay.

#ifndef OFFLOAD_DRIVER_REUSE_PREAMBLE_CHOICE_H
#define OFFLOAD_DRIVER_REUSE_PREAMBLE_CHOICE_H

#include "driver/reuse/CompileKeys.h"

namespace offload {

struct ChosenPreamble {
  /// Where its process listens.
  std::string Address;
  bool IsNew = false;
};

/// \p IsBeingEdited says that nothing but the source changed since its last
/// compile. \p StillWanted is asked before a new one is parsed. An error says
/// why there is none.
Expected<ChosenPreamble> choosePreamble(const Run &Job, ArrayRef<Peer> Peers,
                                        bool IsBeingEdited,
                                        llvm::function_ref<bool()> StillWanted);

} // namespace offload

#endif
