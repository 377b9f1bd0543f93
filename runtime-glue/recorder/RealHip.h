// The real libamdhip64, as a second judge. It takes registrations without a
// GPU, and aborts on those that it dislikes. OFFLOAD_RECORDER_REAL_HIP names
// the library. Without that, these functions do nothing.

#ifndef OFFLOAD_RUNTIME_GLUE_RECORDER_REALHIP_H
#define OFFLOAD_RUNTIME_GLUE_RECORDER_REALHIP_H

#include "support/LLVM.h"

namespace offload {

/// Null if there is no such judge. Ends the program if the library or the
/// function is not there.
void *findInRealHip(const char *Function);

/// Returns a zero value if there is no such judge.
template <class Result = void, class... Types>
Result callRealHip(const char *Function, Types... Args) {
  auto *Real = reinterpret_cast<Result (*)(Types...)>(findInRealHip(Function));
  return Real ? Real(Args...) : Result();
}

} // namespace offload

#endif
