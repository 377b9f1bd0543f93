#include "driver/steps/PartPlan.h"
#include "runtime-glue/DeviceNames.h"
#include "support/files/FileBytes.h"

using namespace llvm;

namespace offload {

std::optional<ActionResult> findByRecipe(const Store &Cache,
                                         const Digest &Recipe) {
  std::optional<Digest> Key = Cache.getShared<Digest>(Recipe);
  return Key ? ActionCache(&Cache).find(*Key) : std::nullopt;
}

bool isUsable(const ActionResult &Result) {
  return Result.isClean() && !Result.output(0).empty();
}

std::string whyUnusable(const Part &Recipe) {
  return "the part with " + quotedName(Recipe.Name) +
         " does not compile without a message";
}

std::string failureMark(StringRef Object) { return (Object + ".failed").str(); }

Error writeResult(StringRef Object, const ActionResult &Result) {
  return isUsable(Result) ? writeFile(Object, Result.output(0))
                          : writeFile(failureMark(Object), "");
}

std::string differenceMark(StringRef Object) {
  return (Object + ".differs").str();
}

Error cacheDiffers(const Twine &What) {
  return createStringError("a shortcut changed " + What +
                           ": the cache holds another result than the plain "
                           "path gives (see --offload-cache-clear)");
}

std::string splitMark(StringRef List) { return (List + ".split").str(); }

} // namespace offload
