// Follows the bits of registers that were never written. Compilers copy and
// pack such bits freely, so only a branch or an address that depends on one is
// an error.

#ifndef OFFLOAD_TEST_EXECUTOR_MACHINE_UNSET_H
#define OFFLOAD_TEST_EXECUTOR_MACHINE_UNSET_H

#include "test/executor/machine/Warp.h"

namespace offload::executor {

uint64_t unsetBits(const Frame &In, const Value &Operand, unsigned Lane);
void markUnset(Frame &In, const Value &Operand, unsigned Lane, uint64_t Bits);

/// Fails if \p Operand has unset bits in one of the \p Active lanes.
void checkDeciding(const Warp &Running, const Value &Operand, LaneMask Active);

/// The slow way to run a step.
void runWithUnsetInputs(Warp &Running, const Step &Next, LaneMask Active);

} // namespace offload::executor

#endif
