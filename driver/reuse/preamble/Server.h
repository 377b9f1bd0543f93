// The background process that holds one preamble, and the copies of it that
// compile sources or build longer preambles.

#ifndef OFFLOAD_DRIVER_REUSE_PREAMBLE_SERVER_H
#define OFFLOAD_DRIVER_REUSE_PREAMBLE_SERVER_H

#include "driver/cache/Settings.h"
#include "driver/reuse/preamble/Protocol.h"

namespace offload {

/// What the cache holds about a stop.
struct PreambleRecord {
  /// Where its process listens. If there is none, this stop and those after it
  /// can have no preamble of a wider scope than Scope, for that reason.
  std::string Address, MissReason;
  PreambleScope Scope = PreambleScope::OneCompile;
  /// What that rests on.
  DependencyManifest Files;
  /// The headers that were looked for in the include folders.
  Strings Searched;

  friend auto fieldsOf(PreambleRecord &R) {
    return std::tie(R.Address, R.MissReason, R.Scope, R.Files, R.Searched);
  }
};

/// Each carries out \p Order, which leaves preambles in background processes
/// and writes their records. A refusal is recorded too, so that it is paid for
/// once. The result is false if Clang has crashed.
///
/// The first starts a compiler, and the second a copy of the preamble at
/// \p Address. A preamble ends when its record is removed.
bool startPreambles(const PreambleOrder &Order, ArrayRef<OtherPass> OtherPasses,
                    const Store &Cache);
bool extendPreamble(StringRef Address, const PreambleOrder &Order);

} // namespace offload

#endif
