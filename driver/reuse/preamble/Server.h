// The background process that holds one preamble, and the copies of it that
// compile sources.

#ifndef OFFLOAD_DRIVER_REUSE_PREAMBLE_SERVER_H
#define OFFLOAD_DRIVER_REUSE_PREAMBLE_SERVER_H

#include "driver/cache/Settings.h"
#include "driver/frontend/Shortcuts.h"

namespace offload {

/// What the cache holds about a preamble.
struct PreambleRecord {
  /// Why there can be none, or empty.
  std::string WhyNone;
  /// What that, or the preamble, rests on.
  DependencyManifest Files;
  std::string Address;

  friend auto fieldsOf(PreambleRecord &R) {
    return std::tie(R.WhyNone, R.Files, R.Address);
  }
};

struct PreambleOrder {
  ArrayRef<std::string> Args;
  ArrayRef<OtherPass> OtherPasses;
  PreambleText Start;
  /// Where its record goes. The process ends if that is removed.
  const Store &Cache;
  Digest Key;
  PreambleLimits Limits;
};

/// Parses the preamble, leaves it in a background process, writes its record,
/// and ends this process. A refusal is recorded too, so that it is paid for
/// once.
[[noreturn]] void startPreamble(const PreambleOrder &Order);

} // namespace offload

#endif
