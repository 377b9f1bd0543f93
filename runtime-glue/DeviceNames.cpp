#include "runtime-glue/DeviceNames.h"
#include "bundler/ImageContents.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace offload {

static std::pair<StringRef, StringRef> splitID(StringRef Name) {
  // PTX allows no dots.
  for (StringRef Marker : {".static.", ".intern.", "__static__", "__intern__"})
    if (auto [Own, ID] = Name.rsplit(Marker);
        !ID.empty() &&
        all_of(ID, [](char C) { return isHexDigit(C) || C == '_'; }))
      return {Own, ID};
  return {Name, ""};
}

StringRef compilationIDIn(StringRef Name) { return splitID(Name).second; }

StringRef withoutCompilationID(StringRef Name) { return splitID(Name).first; }

std::string quotedName(StringRef Name) {
  // A target region is named after its file's ID, its function and its line.
  if (Name.consume_front(TargetRegionPrefix)) {
    auto [Function, Line] =
        Name.split('_').second.split('_').second.rsplit("_l");
    return ("'" + demangle(Function) + "' (the target region at line " +
            Line.split('_').first + ")")
        .str();
  }
  return "'" + demangle(withoutCompilationID(Name)) + "'";
}

Strings kernelsOfStub(StringRef Stub) {
  constexpr StringLiteral Prefix = "__device_stub__";
  if (Stub.consume_front(Prefix))
    return {Stub.str()};
  auto [Before, After] = Stub.split(Prefix);
  Strings Kernels;
  for (size_t Digits = 1; !After.empty() && Digits <= Before.size(); ++Digits) {
    size_t Length = 0;
    if (!to_integer(Before.take_back(Digits), Length, 10))
      break;
    if (Length > Prefix.size())
      Kernels.push_back(
          (Before.drop_back(Digits) + Twine(Length - Prefix.size()) + After)
              .str());
  }
  return Kernels;
}

} // namespace offload
