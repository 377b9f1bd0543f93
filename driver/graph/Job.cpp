#include "driver/graph/Job.h"
#include "support/process/Program.h"

using namespace llvm;

namespace offload {

StringRef kindName(JobKind Kind) {
  switch (Kind) {
  case JobKind::Compile:
    return "compile";
  case JobKind::ForeignCompile:
    return "foreign-compile";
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
  case JobKind::Split:
    return "split";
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

bool JobCommand::isOwn() const {
  return Args.front().Text == ownPath() || hasConditions();
}

Strings JobCommand::command() const {
  Strings Words;
  if (hasConditions()) {
    Words = {ownPath(), (StepFlag + "if-selected").str()};
    if (AlwaysRuns)
      Words.emplace_back("--always");
    Words.emplace_back("--");
  }
  for (const Argument &Each : Args) {
    for (const std::string &Path : Each.Conditions)
      Words.push_back((ConditionFlag + Path).str());
    Words.push_back(Each.str());
  }
  return Words;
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

} // namespace offload
