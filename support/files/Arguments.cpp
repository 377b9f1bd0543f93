#include "support/files/Arguments.h"
#include "support/files/FileBytes.h"

using namespace llvm;

namespace offload {

SmallVector<const char *, 0> pointersTo(ArrayRef<std::string> Args) {
  SmallVector<const char *, 0> Pointers;
  for (const std::string &Arg : Args)
    Pointers.push_back(Arg.c_str());
  return Pointers;
}

Error writeResponseFile(StringRef Path, ArrayRef<std::string> Args) {
  std::string Text;
  for (const std::string &Arg : Args) {
    Text += '"';
    for (char C : Arg) {
      if (C == '"' || C == '\\')
        Text += '\\';
      Text += C;
    }
    Text += "\"\n";
  }
  return writeFile(Path, Text);
}

Expected<Strings> expandResponseFiles(ArrayRef<std::string> Args,
                                      cl::TokenizerCallback Split) {
  SmallVector<const char *, 0> Argv = pointersTo(Args);
  BumpPtrAllocator Memory;
  if (Error E = cl::ExpansionContext(Memory, Split).expandResponseFiles(Argv))
    return E;
  return Strings(Argv.begin(), Argv.end());
}

} // namespace offload
