#include "bundler/Text.h"
#include "llvm/ADT/StringExtras.h"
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

std::string counted(size_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
}

std::string listSome(ArrayRef<std::string> Items) {
  constexpr size_t Shown = 3;
  return join(Items.take_front(Shown), ", ") +
         (Items.size() > Shown
              ? " and " + utostr(Items.size() - Shown) + " more"
              : "");
}

} // namespace offload
