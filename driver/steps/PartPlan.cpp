#include "driver/steps/PartPlan.h"
#include "bundler/files/Fields.h"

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

std::string messagesFile(StringRef Object) { return (Object + ".log").str(); }

Error writeResult(StringRef Object, const CompiledPart &Result) {
  if (!Result.Messages.empty())
    if (Error E =
            writeFile(messagesFile(Object), encodeFields(Result.Messages)))
      return E;
  return Result.Bytes.empty() ? Error::success()
                              : writeFile(Object, Result.Bytes);
}

} // namespace offload
