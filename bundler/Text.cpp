#include "bundler/Text.h"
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

} // namespace offload
