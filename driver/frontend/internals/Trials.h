// Compiles a small sample with a feature and without it, and compares the two.
// That takes a fraction of a second, and needs no SDK.

#ifndef OFFLOAD_DRIVER_FRONTEND_INTERNALS_TRIALS_H
#define OFFLOAD_DRIVER_FRONTEND_INTERNALS_TRIALS_H

#include "driver/frontend/internals/Admission.h"
#include "support/Digest.h"

namespace offload {

struct Verdict {
  /// Empty if the feature has passed.
  std::string Failure;

  friend auto fieldsOf(Verdict &V) { return std::tie(V.Failure); }
};

/// Under which a cache keeps it.
Digest verdictKey(PrivateFeature Feature);

/// An error, such as a full disk, says nothing about the feature.
Expected<Verdict> runTrial(PrivateFeature Feature);

} // namespace offload

#endif
