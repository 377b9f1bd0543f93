// Names the intermediate files of a plan. The names inside the folder are the
// same in every run, since some tools write them into their output.

#ifndef OFFLOAD_DRIVER_PLAN_WORKSPACE_H
#define OFFLOAD_DRIVER_PLAN_WORKSPACE_H

#include "driver/graph/TemporaryPaths.h"
#include "driver/options/CommandLine.h"
#include "driver/toolchain/ClangDriver.h"
#include "llvm/ADT/StringSet.h"

namespace offload {

class Workspace {
public:
  explicit Workspace(const CommandLine &Line);

  /// A path in the folder, like \p Name and unlike any before it.
  std::string temporary(const Twine &Name);
  /// The same, but -save-temps keeps it, under the name of \p Output.
  std::string intermediate(StringRef Output, const Twine &Name);
  bool holds(StringRef Path) const { return isInWorkspace(Folder, Path); }

  /// Clang's commands, with their temporary files moved into the folder.
  std::vector<ClangCommand> adopt(const ClangDriver &Clang);

  const std::string &path() const { return Folder; }
  /// The same, but empty if nothing will be in it or be named after it.
  std::string folder() const {
    return Names.empty() && Line.Launcher.empty() && !Line.Nvcc ? "" : Folder;
  }

private:
  const CommandLine &Line;
  std::string Folder;
  llvm::StringSet<> Names;
};

} // namespace offload

#endif
