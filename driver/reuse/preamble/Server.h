// The background process that holds one preamble, and the copies of it that
// compile sources.

#ifndef OFFLOAD_DRIVER_REUSE_PREAMBLE_SERVER_H
#define OFFLOAD_DRIVER_REUSE_PREAMBLE_SERVER_H

#include "driver/cache/Settings.h"
#include "driver/frontend/Shortcuts.h"

namespace offload {

/// The fields of the record that tells of a preamble.
enum PreambleField : uint8_t {
  /// Why there can be none, or empty.
  PreambleRefusal,
  /// What that, or the preamble, rests on.
  PreambleFacts,
  PreambleAddress
};

struct PreambleOrder {
  ArrayRef<std::string> Args;
  ArrayRef<Peer> Peers;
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
