#include "support/files/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace offload {

std::string toUTF8(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

std::string withoutControls(StringRef Text) {
  std::string Plain = Text.str();
  std::replace_if(
      Plain.begin(), Plain.end(),
      [](unsigned char C) { return C < ' ' || C == 0x7f; }, '?');
  return Plain;
}

std::string replaceAll(StringRef Text, StringRef Old, StringRef New) {
  std::string Result = Text.str();
  for (size_t At = 0; (At = Result.find(Old, At)) != std::string::npos;
       At += New.size())
    Result.replace(At, Old.size(), New);
  return Result;
}

std::string counted(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

std::string sizeText(uint64_t Bytes) {
  auto Amount = static_cast<double>(Bytes);
  if (Bytes < 10'000)
    return utostr(Bytes) + " B";
  return Bytes < (1 << 20)   ? formatv("{0:f1} KiB", Amount / 0x1p10).str()
         : Bytes < (1 << 30) ? formatv("{0:f1} MiB", Amount / 0x1p20).str()
                             : formatv("{0:f1} GiB", Amount / 0x1p30).str();
}

std::string secondsText(std::chrono::duration<double> Time) {
  return formatv("{0:f2} s", Time.count());
}

std::string listSome(ArrayRef<std::string> Items) {
  constexpr size_t Shown = 3;
  return join(Items.take_front(Shown), ", ") +
         (Items.size() > Shown
              ? " and " + utostr(Items.size() - Shown) + " more"
              : "");
}

} // namespace offload
