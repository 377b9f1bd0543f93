#include "support/files/PathText.h"
#include "llvm/ADT/StringExtras.h"
#include <cstring>

using namespace llvm;

namespace offload {

std::string quoteForMake(StringRef Path) {
  std::string Quoted;
  for (char C : Path) {
    if (C == ' ' || C == '#' || C == '$')
      Quoted += C == '$' ? '$' : '\\';
    Quoted += C;
  }
  return Quoted;
}

bool isInFolder(StringRef Folder, StringRef Path) {
  return !Folder.empty() && Path.consume_front(Folder.rtrim('/')) &&
         (Path.empty() || Path.starts_with('/'));
}

size_t findRoot(StringRef Text, StringRef Root, size_t From) {
  while (const void *Found = ::memmem(Text.begin() + From, Text.size() - From,
                                      Root.begin(), Root.size())) {
    StringRef Before =
        Text.take_front(static_cast<const char *>(Found) - Text.begin());
    bool FollowsColour =
        Before.ends_with("m") &&
        Before.drop_back().rtrim("0123456789;").ends_with("\033[");
    if (Before.empty() || FollowsColour ||
        (!isAlnum(Before.back()) && isASCII(Before.back()) &&
         !StringRef("._-+").contains(Before.back())))
      return Before.size();
    From = Before.size() + 1;
  }
  return StringRef::npos;
}

bool namesAny(StringRef Text, ArrayRef<std::string> Roots) {
  return any_of(Roots, [&](StringRef Root) {
    return findRoot(Text, Root) != StringRef::npos;
  });
}

} // namespace offload
