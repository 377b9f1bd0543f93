// The cures for code that nvcc accepts, and that no repair or correction can
// save.

#ifndef OFFLOAD_DRIVER_TOOLCHAIN_NVCCHINTS_H
#define OFFLOAD_DRIVER_TOOLCHAIN_NVCCHINTS_H

#include "driver/graph/Job.h"

namespace offload {

std::vector<Hint> nvccHints();

} // namespace offload

#endif
