// Takes the results of actions from the cache, and keeps those that succeed.

#ifndef OFFLOAD_DRIVER_ACTION_ACTIONCACHE_H
#define OFFLOAD_DRIVER_ACTION_ACTIONCACHE_H

#include "driver/action/Action.h"
#include "driver/cache/Store.h"

namespace offload {

class ActionCache {
public:
  /// \p Cache may be null. Kept messages do not name \p Workspace.
  explicit ActionCache(const Store *Cache, StringRef Workspace = "")
      : Cache(Cache), Workspace(Workspace) {}

  std::optional<ActionResult> find(const Digest &Key) const;
  void keep(const Digest &Key, ActionResult Result) const;
  ActionResults runAndKeep(ActionRunner &Runner, ArrayRef<Action> Misses) const;

private:
  const Store *Cache;
  StringRef Workspace;
};

} // namespace offload

#endif
