// Finds a preamble for a compile, and starts one where that is likely to pay.

#ifndef OFFLOAD_DRIVER_REUSE_PREAMBLE_CHOICE_H
#define OFFLOAD_DRIVER_REUSE_PREAMBLE_CHOICE_H

#include "driver/reuse/ParseExchange.h"

namespace offload {

struct ChosenPreamble {
  /// Where its process listens.
  std::string Address;
  bool IsNew = false;
};

/// \p IsBeingEdited says that nothing but the source changed since its last
/// compile.
Attempt<ChosenPreamble> choosePreamble(const Run &Job,
                                       const CompileDetails &Details,
                                       const ParseExchange &Exchange,
                                       bool IsBeingEdited);

} // namespace offload

#endif
