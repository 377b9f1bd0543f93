#include "driver/toolchain/ToolDetails.h"
#include "driver/graph/TemporaryPaths.h"
#include "driver/toolchain/ToolOptions.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

static bool namesOutput(StringRef Flag) {
  return is_contained({"o", "output-file", "create"}, Flag.ltrim('-'));
}

ToolDetails describeTool(const Job &Work, StringRef Workspace) {
  ToolDetails Details;
  bool HasUnknownOption = false, NamesArch = false;
  for (auto [Before, Each] : zip(Work.Args, drop_begin(Work.Args))) {
    StringRef Text = Each.Text;
    bool IsLiteral = Each.Is == Argument::Literal;
    // What lld writes there goes with the workspace.
    if (StringRef Folder = Text; Folder.consume_front("-plugin-opt=dwo_dir=") &&
                                 isInWorkspace(Workspace, Folder))
      continue;
    bool IsUnknown =
        IsLiteral &&
        (!touchesNoFile(Text) || namesOutput(Before.Text) ||
         (!Text.starts_with("-") && sys::fs::is_regular_file(Text)));
    HasUnknownOption |= IsUnknown;
    NamesArch |= IsLiteral && is_contained({"-arch", "--gpu-name"}, Text);
    if (Details.WhyUncacheable.empty() &&
        (IsUnknown ||
         (Each.Is == Argument::Input && !isInWorkspace(Workspace, Text))))
      Details.WhyUncacheable =
          "'" + Each.str() + "' may read or write another file";
  }
  if (Work.Kind != JobKind::Assemble)
    return Details;

  const TargetRules *Rules = Work.Target.rules();
  StringRef Assembler = Rules ? Rules->Traits.Assembler : "";
  if (Details.WhyUncacheable.empty() && (Assembler.empty() || !NamesArch))
    Details.WhyUncacheable = "this assembler may include other files";
  Details.MayRunRemotely =
      sys::path::filename(Work.Args.front().Text) == Assembler &&
      !HasUnknownOption && !Work.hasConditions() && Work.Inputs.size() == 1 &&
      Work.Outputs.size() == 1;
  return Details;
}

} // namespace offload
