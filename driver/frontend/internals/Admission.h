// A feature that relies on what Clang keeps private is used only on evidence:
// the structures that it edits are as we know them, and it has passed a trial
// against the plain path with this build of the driver and of LLVM.

#ifndef OFFLOAD_DRIVER_FRONTEND_INTERNALS_ADMISSION_H
#define OFFLOAD_DRIVER_FRONTEND_INTERNALS_ADMISSION_H

#include "support/Attempt.h"

namespace offload {

enum class PrivateFeature : uint8_t {
  Preamble,
  /// In an OpenMP source that offloads. (HostEntries.h)
  OpenMPPreamble,
  /// A backend in another process than its front end.
  SharedParse,
  VariableOrder
};
inline constexpr PrivateFeature PrivateFeatures[] = {
    PrivateFeature::Preamble, PrivateFeature::OpenMPPreamble,
    PrivateFeature::SharedParse, PrivateFeature::VariableOrder};

/// For messages.
StringRef nameOf(PrivateFeature Feature);

/// Runs the trial, unless its verdict is in the user's cache or has come with
/// the installation.
Attempt<> admit(PrivateFeature Feature);
/// Runs it in any case. The user's cache keeps the verdict.
Attempt<> tryAgain(PrivateFeature Feature);

/// Runs all trials, and records in the installation those that pass.
Error installVerdicts();

} // namespace offload

#endif
