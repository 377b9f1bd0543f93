#include "driver/action/ActionCache.h"
#include "driver/graph/TemporaryPaths.h"

using namespace llvm;

namespace offload {

std::optional<ActionResult> ActionCache::find(const Digest &Key) const {
  std::optional<ActionResult> Kept =
      Cache ? Cache->getShared<ActionResult>(Key) : std::nullopt;
  if (!Kept || !Kept->succeeded())
    return std::nullopt;
  for (std::string *Said : {&Kept->Out, &Kept->Err})
    *Said = localized(Workspace, *Said);
  return Kept;
}

void ActionCache::keep(const Digest &Key, ActionResult Result) const {
  if (!Cache || !Result.succeeded())
    return;
  for (std::string *Said : {&Result.Out, &Result.Err})
    *Said = portable(Workspace, *Said);
  Cache->putShared(Key, Result);
}

ActionResults ActionCache::runAndKeep(ActionRunner &Runner,
                                      ArrayRef<Action> Misses) const {
  ActionResults Results = Runner.run(Misses);
  for (auto [Result, Each] : zip_first(Results, Misses))
    keep(Each.key(), Result);
  return Results;
}

} // namespace offload
