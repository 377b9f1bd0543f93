#include "driver/steps/PartPlan.h"
#include "bundler/files/FileBytes.h"
#include "runtime-glue/DeviceNames.h"

using namespace llvm;

namespace offload {

std::optional<CompiledPart> findByCode(const Store &Cache, const Digest &Code) {
  std::optional<Record> Kept = Cache.getShared(Code);
  if (!Kept || Kept->Fields.empty())
    return std::nullopt;
  return CompiledPart{Kept->Fields.front().str(),
                      {Kept->Fields.begin() + 1, Kept->Fields.end()}};
}

std::optional<CompiledPart> findByRecipe(const Store &Cache,
                                         const Digest &Recipe) {
  std::optional<Record> Code = Cache.getShared(Recipe);
  return Code ? findByCode(Cache, Digest::parse((*Code)[0])) : std::nullopt;
}

void keepByCode(const Store &Cache, const Digest &Code,
                const CompiledPart &Result) {
  std::vector<StringRef> Fields = {Result.Bytes};
  append_range(Fields, Result.Messages);
  Cache.putShared(Code, Fields);
}

void keepByRecipe(const Store &Cache, const Digest &Recipe,
                  const Digest &Code) {
  Cache.putShared(Recipe, {Code});
}

bool isUsable(const CompiledPart &Result) {
  return !Result.Bytes.empty() && Result.Messages.empty();
}

std::string whyUnusable(const Part &Recipe) {
  return "the part with " + quotedName(Recipe.Name) +
         " does not compile without a message";
}

std::string failureMark(StringRef Object) { return (Object + ".failed").str(); }

Error writeResult(StringRef Object, const CompiledPart &Result) {
  return isUsable(Result) ? writeFile(Object, Result.Bytes)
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
