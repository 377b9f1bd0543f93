// Takes the results of actions from the cache, and keeps those that succeed.

#ifndef OFFLOAD_DRIVER_ACTION_CACHINGRUNNER_H
#define OFFLOAD_DRIVER_ACTION_CACHINGRUNNER_H

#include "driver/action/Action.h"
#include "driver/cache/Store.h"

namespace offload {

class CachingRunner : public ActionRunner {
public:
  /// \p Next gets the actions that miss. It and \p Cache may be null. Kept
  /// messages do not name \p Workspace.
  CachingRunner(const Store *Cache, StringRef Workspace, ActionRunner *Next)
      : Cache(Cache), Workspace(Workspace), Next(Next) {}

  ActionResults run(ArrayRef<Action> Actions) override;

  // The pieces of run(), for a caller that has work to do only after a miss.
  std::optional<ActionResult> find(const Digest &Key) const;
  ActionResults runAndKeep(ArrayRef<Action> Misses) const;
  void keep(const Digest &Key, ActionResult Result) const;

private:
  const Store *Cache;
  StringRef Workspace;
  ActionRunner *Next;
};

} // namespace offload

#endif
