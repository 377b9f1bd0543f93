#include "runtime-glue/SdkRecord.h"
#include "runtime-glue/Runtime.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offload {

static constexpr StringLiteral Prefix = "offload-clang: ";

std::string SdkRecord::name() const {
  return (runtimeFor(Kind)->Name + " " + Release.getAsString()).str();
}

std::string SdkRecord::text() const { return Prefix.str() + name(); }

std::vector<SdkRecord> SdkRecord::findIn(StringRef Comments) {
  std::vector<SdkRecord> Records;
  for (StringRef Text : split(Comments, '\0')) {
    if (!Text.consume_front(Prefix))
      continue;
    auto [Name, Number] = Text.split(' ');
    for (const Runtime &Each : runtimes())
      if (VersionTuple Release; Name == Each.Name && !Release.tryParse(Number))
        Records.push_back({Each.Kind, Release});
  }
  return Records;
}

} // namespace offload
