#include "driver/steps/StepArgs.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offload {

Expected<StepArgs> StepArgs::parse(ArrayRef<std::string> Args,
                                   StringRef Known) {
  StepArgs Parsed;
  for (; !Args.empty() && Args.front() != "--"; Args = Args.drop_front()) {
    auto [Name, Value] = StringRef(Args.front()).split('=');
    if (!Name.consume_front("--") ||
        none_of(split(Known, ' '),
                [&](StringRef Each) { return Each.ltrim('!') == Name; }))
      return createStringError("unknown argument '" + Args.front() + "'");
    Parsed.Options.emplace_back(Name, Value);
  }
  if (!Args.empty())
    Parsed.Command = Args.drop_front().vec();
  for (StringRef Name : split(Known, ' '))
    if (Name.consume_front("!") && !Parsed.has(Name))
      return createStringError("--" + Name + " is missing");
  return Parsed;
}

Strings StepArgs::all(StringRef Name) const {
  Strings Values;
  for (const auto &[Key, Value] : Options)
    if (Key == Name)
      Values.push_back(Value);
  return Values;
}

std::string StepArgs::last(StringRef Name) const {
  Strings Values = all(Name);
  return Values.empty() ? "" : Values.back();
}

Expected<std::optional<int>> StepArgs::number(StringRef Name) const {
  int Value = 0;
  if (!has(Name))
    return std::nullopt;
  if (!to_integer(last(Name), Value, 10))
    return createStringError("--" + Name + " takes a number, not '" +
                             last(Name) + "'");
  return Value;
}

Expected<std::vector<DeviceImage>> StepArgs::images(FileBytes &Files) const {
  std::vector<DeviceImage> Images;
  for (StringRef Spec : all("image")) {
    DeviceImage &Image = Images.emplace_back();
    if (Error E = DeviceTarget::consume(Spec).moveInto(Image.Target))
      return E;
    if (Error E = Files.read(Spec).moveInto(Image.Bytes))
      return E;
    Image.WantsPtx = is_contained(all("wants-ptx"), Image.Target.Arch);
  }
  return Images;
}

Error StepArgs::write(Expected<std::string> Bytes) const {
  return Bytes ? writeFile(last("output"), *Bytes) : Bytes.takeError();
}

} // namespace offload
