// Turns a function's PTX into steps.

#ifndef OFFLOAD_TEST_EXECUTOR_DECODE_DECODE_H
#define OFFLOAD_TEST_EXECUTOR_DECODE_DECODE_H

#include "test/executor/load/Image.h"

namespace offload::executor {

/// Decodes \p Defined on first use. An instruction that the executor lacks
/// becomes a step that refuses, so it matters only if a thread comes to it.
const Code &codeOf(Function &Defined);

} // namespace offload::executor

#endif
