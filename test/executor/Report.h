// How the executor ends a program. The C interface that it imitates has no way
// to say what went wrong, and a program may ignore a status.

#ifndef OFFLOAD_TEST_EXECUTOR_REPORT_H
#define OFFLOAD_TEST_EXECUTOR_REPORT_H

#include "support/LLVM.h"

namespace offload::executor {

/// The program did something wrong. The status is 70.
[[noreturn]] void fail(const Twine &Why);

/// The program needs something that the executor lacks. The status is 69.
[[noreturn]] void refuse(const Twine &What);

/// Says something that does not end the program.
void note(const Twine &Line);

std::string hex(uint64_t Number);

} // namespace offload::executor

#endif
