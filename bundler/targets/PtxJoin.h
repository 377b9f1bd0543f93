// Joins the PTX of a compile's parts into one module. ptxas then sees all of
// the code at once, as it would without the split, and needs no linker.

#ifndef OFFLOAD_BUNDLER_TARGETS_PTXJOIN_H
#define OFFLOAD_BUNDLER_TARGETS_PTXJOIN_H

#include "bundler/targets/TargetRules.h"

namespace offload {

/// Definitions that several parts have become one if they are equal, and so is
/// all that they refer to. Otherwise each part keeps its own, under a new name.
/// They are written in \p Order, because a constant's offset in its bank
/// affects the code that reads it.
Attempt<std::string> joinPtx(ArrayRef<PartCode> Parts,
                             ArrayRef<std::string> Order);

} // namespace offload

#endif
