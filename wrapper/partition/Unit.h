// Splits the module of one compile into parts, where that pays. The decision
// follows from the module alone.

#ifndef OFFLOAD_WRAPPER_PARTITION_UNIT_H
#define OFFLOAD_WRAPPER_PARTITION_UNIT_H

#include "wrapper/partition/Partition.h"

namespace llvm {
class Module;
} // namespace llvm

namespace offload {

/// A quick test that most modules fail. Those are not looked at any further.
bool isHeavy(llvm::Module &M);

/// \p Unit is the summary of \p Source. \p IsRelocatable says whether other
/// sources' code can refer to this one's. A refusal says why the module stays
/// whole.
Attempt<Partition> partitionUnit(const LazyModule &Source, Summary Unit,
                                 TargetTraits Target, bool IsRelocatable);

/// The name that each global of \p Source has in the parts.
Strings symbolsOf(const LazyModule &Source, const Partition &Split);

} // namespace offload

#endif
