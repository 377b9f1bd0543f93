// The processes that hold a cache's preambles. They are found by the names of
// their sockets, so there is no list to go stale.

#ifndef OFFLOAD_DRIVER_REUSE_PREAMBLE_POOL_H
#define OFFLOAD_DRIVER_REUSE_PREAMBLE_POOL_H

#include "driver/cache/Store.h"

namespace offload {

struct PreambleReport {
  std::string Address;
  uint64_t Bytes = 0;
  int64_t LastUse = 0;
};

/// A name for the socket of a new one.
std::string newPreambleAddress(const Store &Cache);

/// Whether a preamble listens there, and is not stuck.
bool answers(StringRef Address);
/// The most recently used come first.
std::vector<PreambleReport> livePreambles(const Store &Cache);

/// Compiles that it has started go on.
void endPreamble(StringRef Address);
/// Ends those that have gone unused for longest, until the rest fit in
/// \p Limit bytes. With 0, that is a quarter of what would be free without
/// them.
void trimPreambles(const Store &Cache, uint64_t Limit);

/// The same for two processes that see the same files, with the same rights and
/// limits. A preamble compiles for no other.
Digest processContext();

} // namespace offload

#endif
