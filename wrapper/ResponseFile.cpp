#include "wrapper/ResponseFile.h"
#include "bundler/FileBytes.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace offload {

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

Expected<Strings> expandResponseFiles(ArrayRef<std::string> Args) {
  SmallVector<const char *, 0> Argv;
  for (const std::string &Arg : Args)
    Argv.push_back(Arg.c_str());
  BumpPtrAllocator Memory;
  if (Error E = cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine)
                    .expandResponseFiles(Argv))
    return E;
  return Strings(Argv.begin(), Argv.end());
}

} // namespace offload
