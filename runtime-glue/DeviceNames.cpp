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

std::optional<RegionName> RegionName::parse(StringRef Name) {
  if (!Name.consume_front(TargetRegionPrefix))
    return std::nullopt;
  RegionName Parts;
  std::tie(Parts.Device, Name) = Name.split('_');
  std::tie(Parts.File, Name) = Name.split('_');
  std::tie(Parts.Function, Name) = Name.rsplit("_l");
  // A count follows if the line has several.
  Parts.Line = Name.split('_').first;
  return Parts;
}

bool isRegionID(StringRef Name) {
  return Name.consume_front(".") && Name.starts_with(TargetRegionPrefix) &&
         Name.ends_with(".region_id");
}

std::string quotedName(StringRef Name) {
  if (std::optional<RegionName> Region = RegionName::parse(Name))
    return ("'" + demangle(Region->Function) + "' (the target region at line " +
            Region->Line + ")")
        .str();
  Name.consume_back(LinkPointerSuffix);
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
