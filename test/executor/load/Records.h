// Reads what test/tools/recording-tool has kept of ptxas's and nvlink's inputs.
// That script describes the records.

#ifndef OFFLOAD_TEST_EXECUTOR_LOAD_RECORDS_H
#define OFFLOAD_TEST_EXECUTOR_LOAD_RECORDS_H

#include "support/LLVM.h"

namespace offload::executor {

/// The modules from which \p Cubin was assembled and linked.
std::vector<std::string> recordedPtx(StringRef Folder, StringRef Cubin);

} // namespace offload::executor

#endif
