#include "driver/action/CachingRunner.h"
#include "driver/graph/TemporaryPaths.h"

using namespace llvm;

namespace offload {

std::optional<ActionResult> CachingRunner::find(const Digest &Key) const {
  std::optional<ActionResult> Kept =
      Cache ? Cache->getShared<ActionResult>(Key) : std::nullopt;
  if (!Kept || !Kept->succeeded())
    return std::nullopt;
  for (std::string *Said : {&Kept->Out, &Kept->Err})
    *Said = localized(Workspace, *Said);
  return Kept;
}

void CachingRunner::keep(const Digest &Key, ActionResult Result) const {
  if (!Cache || !Result.succeeded())
    return;
  for (std::string *Said : {&Result.Out, &Result.Err})
    *Said = portable(Workspace, *Said);
  Cache->putShared(Key, Result);
}

ActionResults CachingRunner::runAndKeep(ArrayRef<Action> Misses) const {
  ActionResults Results = Next ? Next->run(Misses) : ActionResults();
  for (auto [Result, Each] : zip_first(Results, Misses))
    keep(Each.key(), Result);
  return Results;
}

ActionResults CachingRunner::run(ArrayRef<Action> Actions) {
  ActionResults Results;
  for (const Action &Each : Actions) {
    if (std::optional<ActionResult> Kept = find(Each.key()))
      Results.push_back(std::move(*Kept));
    else if (ActionResults Made = runAndKeep(Each); !Made.empty())
      Results.push_back(std::move(Made.front()));
    else
      break;
  }
  return Results;
}

} // namespace offload
