// Orders a function's blocks so that lanes which diverge will join again if the
// earliest of them always run first.

#ifndef OFFLOAD_TEST_EXECUTOR_DECODE_BLOCKORDER_H
#define OFFLOAD_TEST_EXECUTOR_DECODE_BLOCKORDER_H

#include "test/executor/ptx/Syntax.h"

namespace offload::executor {

/// The opcode of the one branch back to a loop's start, which is the loop's
/// last statement. No name in PTX can be the same.
inline constexpr llvm::StringLiteral LoopOpcode = "(loop)";

/// Afterwards every other branch goes forward, and each loop is contiguous.
/// Blocks that cannot be reached are dropped.
void orderBlocks(std::vector<Statement> &Statements);

} // namespace offload::executor

#endif
