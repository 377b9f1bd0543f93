// The registers that say where a thread is, such as %tid.

#ifndef OFFLOAD_TEST_EXECUTOR_DECODE_SPECIALREGISTERS_H
#define OFFLOAD_TEST_EXECUTOR_DECODE_SPECIALREGISTERS_H

#include "test/executor/decode/Decoder.h"

namespace offload::executor {

/// Adds a step that reads \p Named into a temporary.
Value readSpecialRegister(Decoder &D, const Operand &Named);

} // namespace offload::executor

#endif
