#include "driver/plan/Planner.h"
#include "driver/steps/Steps.h"
#include "driver/toolchain/Installation.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace offload {

Expected<Commands> Planner::ask(ArrayRef<std::string> Args) {
  auto Clang =
      ClangDriver::create(Line.Program, Args, ClangDriver::Purpose::Query);
  if (!Clang)
    return Clang.takeError();
  Commands Answer = Files.adopt(**Clang);
  if (Answer.empty())
    return createStringError("Clang planned no job for " + Args.front());
  return Answer;
}

Job stepJob(JobKind Kind, StringRef Step, StringRef Unit, StringRef Output) {
  Job Work{.Kind = Kind,
           .Unit = Unit.str(),
           .Command = {ownPath(), (StepFlag + Step).str()}};
  if (!Output.empty()) {
    Work.Command.push_back(("--output=" + Output).str());
    Work.Outputs.push_back(Output.str());
  }
  return Work;
}

void addImage(Job &Step, const DeviceTarget &Target, StringRef Path) {
  Step.Command.push_back(("--image=" + Target.str() + "," + Path).str());
  Step.Inputs.push_back(Path.str());
}

Expected<Plan> makePlan(const CommandLine &Line, Sdks &Installed,
                        const ClangDriver &Clang) {
  Planner P{Line, Installed, Workspace(Line)};
  Commands All = P.Files.adopt(Clang);
  auto Link = find_if(All, [](const ClangCommand &Each) {
    return Each.Work.Kind == JobKind::HostLink ||
           Each.Work.Kind == JobKind::Archive;
  });

  // A command belongs to the source that its input was made from.
  MapVector<std::string, Commands, StringMap<unsigned>> Sources;
  StringMap<std::string> MadeFrom;
  for (ClangCommand &Each : make_range(All.begin(), Link)) {
    std::string Source = Each.Source;
    for (const std::string &Input : reverse(Each.Work.Inputs))
      if (MadeFrom.contains(Input))
        Source = MadeFrom[Input];
    for (const std::string &Output : Each.Work.Outputs)
      if (Output != "-")
        MadeFrom[Output] = Source;
    Sources[Source].push_back(std::move(Each));
  }
  for (auto &[Source, Passes] : Sources)
    if (Error E = planSource(P, Source, std::move(Passes)))
      return E;

  if (Link != All.end()) {
    if (Error E = planLink(P, *Link))
      return E;
    for (ClangCommand &After : make_range(Link + 1, All.end())) {
      After.Work.Unit = P.Jobs.jobs().back().Unit;
      P.Jobs.add(std::move(After.Work));
    }
  }
  P.Jobs.Workspace = P.Files.folder();
  return Plan{std::move(P.Jobs), !P.Offloads && Sources.size() <= 1};
}

} // namespace offload
