#include "driver/graph/Job.h"
#include "driver/graph/StepArguments.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace offload {

StringRef kindName(JobKind Kind) {
  switch (Kind) {
  case JobKind::Compile:
    return "compile";
  case JobKind::ForeignCompile:
    return "foreign-compile";
  case JobKind::Group:
    return "group";
  case JobKind::Assemble:
    return "assemble";
  case JobKind::Package:
    return "package";
  case JobKind::Bundle:
    return "bundle";
  case JobKind::Unbundle:
    return "unbundle";
  case JobKind::Join:
    return "join";
  case JobKind::Select:
    return "select";
  case JobKind::Parts:
    return "parts";
  case JobKind::Optimize:
    return "optimize";
  case JobKind::DeviceLink:
    return "device-link";
  case JobKind::Verify:
    return "verify";
  case JobKind::Wrap:
    return "wrap";
  case JobKind::HostLink:
    return "host-link";
  case JobKind::Sever:
    return "sever";
  case JobKind::Archive:
    return "archive";
  case JobKind::Run:
    return "run";
  case JobKind::Other:
    return "other";
  }
  llvm_unreachable("unknown job kind");
}

static Argument file(Argument::Role Role, const Twine &Prefix, StringRef Path,
                     FileType Type) {
  Argument File(Path);
  File.Is = Role;
  File.Type = Type;
  File.Prefix = Prefix.str();
  return File;
}

Argument Argument::input(const Twine &Prefix, StringRef Path, FileType Type) {
  return file(Input, Prefix, Path, Type);
}

Argument Argument::output(const Twine &Prefix, StringRef Path, FileType Type) {
  return file(Output, Prefix, Path, Type);
}

std::string Argument::str() const {
  return QuotesCommas && StringRef(Text).contains(',')
             ? Prefix + '"' + Text + '"'
             : Prefix + Text;
}

bool JobCommand::hasConditions() const {
  return any_of(Args,
                [](const Argument &Each) { return !Each.Conditions.empty(); });
}

void JobCommand::keepOnlyIf(StringRef Path, ArrayRef<std::string> Conditions) {
  for (Argument &Each : Args)
    if (Each.Is == Argument::Input && Each.Text == Path)
      Each.Conditions = Conditions;
}

std::vector<Argument> JobCommand::selectedArguments() const {
  std::vector<Argument> Kept;
  bool IsWanted = AlwaysRuns || !hasConditions();
  for (Argument Each : Args) {
    Strings Conditions = std::exchange(Each.Conditions, {});
    bool Holds = any_of(Conditions,
                        [](StringRef Path) { return sys::fs::exists(Path); });
    IsWanted |= Holds;
    if (Holds || Conditions.empty())
      Kept.push_back(std::move(Each));
  }
  return IsWanted ? Kept : std::vector<Argument>();
}

Strings JobCommand::command() const {
  Strings Words;
  for (const Argument &Each : Args) {
    for (const std::string &Path : Each.Conditions)
      Words.push_back((ConditionFlag + Path).str());
    Words.push_back(Each.str());
  }
  return hasConditions() ? stepCommand(IfSelectedStep{AlwaysRuns, Words})
                         : Words;
}

StringRef JobCommand::pathOf(Argument::Role Role, FileType Type) const {
  for (const Argument &Each : Args)
    if (Each.Is == Role && Each.Type == Type)
      return Each.Text;
  return "";
}

bool JobCommand::redirect(StringRef From, StringRef To) {
  bool Found = false;
  for (Argument &Each : Args) {
    if (Each.Is == Argument::Output && Each.Text == From) {
      Each.Text = To;
      Found = true;
    }
  }
  return Found;
}

bool Job::isSplitLink() const {
  return Args.size() > 1 &&
         Args[1].Text == (StepFlag + SplitLinkStep::Name).str();
}

StringRef Job::program() const {
  if (!isSplitLink())
    return Args.front().Text;
  return std::next(
             find_if(Args,
                     [](const Argument &Each) { return Each.Text == "--"; }))
      ->Text;
}

} // namespace offload
