// Remembers how recent sources have started, to tell which preambles would be
// used again.

#ifndef OFFLOAD_DRIVER_REUSE_PREAMBLE_DEMAND_H
#define OFFLOAD_DRIVER_REUSE_PREAMBLE_DEMAND_H

#include "driver/cache/Store.h"
#include "driver/frontend/preamble/Stops.h"

namespace offload {

/// Of the other sources that have a stop.
struct Demand {
  size_t Sources = 0;
  /// When the last of them was compiled.
  int64_t Latest = 0;
};

/// Adds \p Source to those that are compiled with \p Options, and returns the
/// demand for each of its stops.
std::vector<Demand> recordSighting(const Store &Cache, const Digest &Options,
                                   StringRef Source,
                                   ArrayRef<PreambleStop> Stops);

} // namespace offload

#endif
