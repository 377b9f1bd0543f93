#include "driver/graph/TemporaryPaths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

static constexpr StringLiteral AnyFolder = "<offload-clang-temporary>";

bool isInWorkspace(StringRef Workspace, StringRef Path) {
  return !Workspace.empty() && Path.consume_front(Workspace) &&
         Path.starts_with("/");
}

std::string stagingFolder(StringRef Workspace) {
  return ("." + sys::path::filename(Workspace).ltrim('.') + ".out/").str();
}

std::string unstaged(StringRef Workspace, StringRef Text) {
  return Workspace.empty() ? Text.str()
                           : join(split(Text, stagingFolder(Workspace)), "");
}

std::string portable(StringRef Workspace, StringRef Text) {
  return Workspace.empty()
             ? Text.str()
             : join(split(unstaged(Workspace, Text), Workspace), AnyFolder);
}

std::string localized(StringRef Workspace, StringRef Portable) {
  return join(split(Portable, AnyFolder), Workspace);
}

} // namespace offload
