// Keeps the results of whole compiles. A compile's arguments and its source
// lead to a few dependency manifests, one for each state that its headers have
// been in. A manifest that still holds leads, with the device code to embed, to
// the result.

#ifndef OFFLOAD_DRIVER_REUSE_COMPILECACHE_H
#define OFFLOAD_DRIVER_REUSE_COMPILECACHE_H

#include "driver/action/ActionCache.h"
#include "driver/frontend/Shortcuts.h"
#include "driver/reuse/Checkout.h"
#include "driver/reuse/Reuse.h"

namespace offload {

class CompileCache {
public:
  CompileCache(const Run &Job, const CompileDetails &Details);

  /// Writes and prints what the compile would, if that is known.
  bool restore() const;
  /// Keeps its outputs, and what it has printed.
  void keep(const Findings &Found) const;

  const Checkout &place() const { return Place; }

  struct Miss {
    std::string Why;
    /// Whether the source is all that has changed since it was last compiled.
    bool OnlySource = false;
    /// The first file that has changed, or empty, and the files of that
    /// compile.
    std::string Changed;
    DependencyManifest Before;
  };
  Miss explainMiss() const;

private:
  bool restoreState(const Digest &StateKey) const;
  Digest resultKey(const Digest &StateKey) const;
  void keepResult(const Digest &StateKey) const;

  const Run &Job;
  const CompileDetails &Details;
  Checkout Place;
  ActionCache Results;
  Digest Key, LastKey;
};

} // namespace offload

#endif
