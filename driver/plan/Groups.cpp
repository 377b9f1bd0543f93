// Decides whether the vendor's tools may run for each group of a source's
// kernels. Only the code can tell whether they will.

#include "driver/plan/Planner.h"
#include "driver/toolchain/ToolDetails.h"

using namespace llvm;

namespace offload {

/// The host pass can register several containers in place of the one that it
/// embeds, so no other file or job may show the device code.
static bool isPrivateTool(const Planner &P, const ClangCommand &Tool) {
  return is_contained({JobKind::Assemble, JobKind::Bundle}, Tool.Work.Kind) &&
         Tool.Work.Outputs.size() == 1 &&
         P.Files.holds(Tool.Work.Outputs.front()) &&
         describeTool(toJob(Tool), P.Files.path()).WhyUncacheable.empty() &&
         // Its report is of the module as a whole.
         !Tool.has("-v") && !Tool.has("--verbose");
}

std::optional<GroupStep> planGroups(const Planner &P, Commands &Passes) {
  const std::string *Embedded =
      Passes.back().valueOf("-fcuda-include-gpubinary");
  // A script has no executor, and so runs each tool once.
  if (!Embedded || !P.Line.maySplit() || P.Line.relocatable() ||
      is_contained({PlanFormat::Script, PlanFormat::DryRun}, P.Line.Print))
    return std::nullopt;
  GroupStep Step{*Embedded + ".stub"};
  for (const ClangCommand &Each : drop_end(Passes)) {
    const TargetRules *Rules = Each.Work.Target.rules();
    const std::string *Output = Each.valueOf("-o");
    if (Each.Work.Kind != JobKind::Compile) {
      if (!isPrivateTool(P, Each))
        return std::nullopt;
    } else if (Rules && !Rules->Traits.Assembler.empty() && Output &&
               !Each.WritesBitcode) {
      Step.Inputs.push_back({Each.Work.Target, *Output});
    } else {
      return std::nullopt;
    }
  }
  if (Step.Inputs.empty())
    return std::nullopt;
  auto Next = Passes.begin();
  for (auto At = Next; At != std::prev(Passes.end()); ++At)
    if (At->Work.Kind == JobKind::Compile)
      std::rotate(Next++, At, std::next(At));
  Passes.back().Work.Stub = Step.Output;
  return Step;
}

} // namespace offload
