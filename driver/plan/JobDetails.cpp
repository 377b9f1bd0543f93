// Reads the commands that Clang and the vendors' tools take, once, so that the
// layers after the planner need not.

#include "driver/plan/Planner.h"
#include "driver/toolchain/ToolDetails.h"
#include "support/process/Program.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace offload {

/// \p Arg as one of the command's inputs, if it is or ends in one.
static std::optional<Argument>
asInput(const ClangCommand &Clangs, const StringSet<> &Inputs, StringRef Arg) {
  if (Inputs.contains(Arg))
    return Argument::input("", Arg);
  // A link's inputs are many, and stand by themselves.
  if (Clangs.Work.Kind != JobKind::HostLink)
    for (StringRef Path : Inputs.keys())
      if (StringRef Prefix = Arg;
          Prefix.consume_back(Path) && Prefix.ends_with("="))
        return Argument::input(Prefix, Path);
  return std::nullopt;
}

Job toJob(const ClangCommand &Clangs) {
  Job Work{Clangs.Work,
           {.Args = {Clangs.Command.front()},
            .TakesResponseFile = Clangs.TakesResponseFile}};
  bool IsCompile = Work.Kind == JobKind::Compile;
  StringSet<> Inputs;
  Inputs.insert_range(concat<std::string>(Work.Inputs, Work.LateInputs));
  for (auto [Flag, Arg] : zip(Clangs.Command, drop_begin(Clangs.Command))) {
    if (IsCompile && &Arg == &Clangs.Command.back())
      Work.Args.push_back(Argument::input("", Arg, FileType::Source));
    else if (IsCompile && Flag == "-dependency-file" &&
             is_contained(Work.Outputs, Arg))
      Work.Args.push_back(Argument::output("", Arg, FileType::Dependencies));
    else if (is_contained({"-o", "--output-file", "--create", "rcsD"}, Flag) &&
             is_contained(Work.Outputs, Arg))
      Work.Args.push_back(Argument::output("", Arg));
    else if (IsCompile && Flag == "-main-file-name")
      Work.Args.emplace_back(Arg);
    else
      Work.Args.push_back(asInput(Clangs, Inputs, Arg).value_or(Arg));
  }
  return Work;
}

/// Whether the path of a job's output may end up in a file.
static bool recordsOutputPath(const Job &Work, const CommandLine &Line,
                              const Workspace &Files) {
  Strings Command;
  for (const std::string &Word : Work.command())
    if (StringRef List = Word; List.consume_front("-Wl,"))
      append_range(Command, split(List, ','));
    else
      Command.push_back(Word);
  auto HasOption = [&](ArrayRef<StringRef> Names) {
    return any_of(Command, [&](StringRef Arg) {
      return Arg.starts_with("-") && any_of(Names, [&](StringRef Name) {
               return Arg.ltrim('-').starts_with(Name);
             });
    });
  };
  if (Work.Kind == JobKind::Compile)
    return Work.Arch.empty() || HasOption({"emit-pch", "emit-module",
                                           "emit-reduced", "emit-header"});
  // A host compiler names its other files after the output, and a thin archive
  // has paths that start from its own.
  if (Work.Kind == JobKind::Archive)
    return is_contained(Command, "-T") || HasOption({"thin"});
  bool IsDriver = Work.Kind == JobKind::ForeignCompile ||
                  (Work.Kind == JobKind::HostLink && Line.Nvcc);
  if (IsDriver &&
      HasOption({"coverage", "fprofile", "ftest-coverage", "fstack-usage",
                 "fcallgraph-info", "fdump", "fsave-optimization-record",
                 "ftime-trace", "gsplit-dwarf", "save-temps"}))
    return true;
  if (Work.Kind != JobKind::HostLink && Work.Kind != JobKind::DeviceLink)
    return false;
  // The user's response file may hold any of the options below.
  if (any_of(Command, [&](StringRef Arg) {
        return Arg.consume_front("@") && !Files.holds(Arg);
      }))
    return true;
  // Linkers for other formats than ELF always record it. Without a soname, it
  // names the base version.
  return (Work.Kind == JobKind::HostLink && !IsDriver &&
          !HasOption({"eh-frame-hdr"})) ||
         HasOption({"Map", "dependency-file", "save-temps", "separate-debug",
                    "plugin-opt=save-temps", "repro", "incremental"}) ||
         (HasOption({"version-script", "default-symver", "script", "T"}) &&
          !HasOption({"soname"}));
}

/// The toolkit's own ptxas is the one whose version we know.
static bool mayUseThreads(const Job &Work, const CudaSdk &Cuda,
                          const Workspace &Files) {
  constexpr unsigned FirstTested = 13000;
  return Cuda.Version >= FirstTested && Files.holds(Work.Inputs.front()) &&
         isOrdinaryFile(Work.Outputs.front()) &&
         sys::fs::equivalent(Work.Args.front().Text, Cuda.BinDir + "/ptxas") &&
         none_of(Work.Args, [](const Argument &Each) {
           return is_contained({"-v", "--verbose"}, Each.Text);
         });
}

void Planner::add(Job Work, StringRef GroupList) {
  Work.RecordsOutputPath = recordsOutputPath(Work, Line, Files);
  if ((is_contained({JobKind::Assemble, JobKind::Optimize, JobKind::DeviceLink},
                    Work.Kind) &&
       !Work.isSplitLink()) ||
      (Work.Kind == JobKind::Bundle && Work.program() != ownPath())) {
    ToolDetails Details = describeTool(Work, Files.path());
    Details.MayUseThreads =
        Details.MayRunRemotely && mayUseThreads(Work, Installed.cuda(), Files);
    Details.GroupList = GroupList;
    if (!GroupList.empty())
      Work.Inputs.push_back(GroupList.str());
    Work.Details = std::move(Details);
  }
  Jobs.add(Work);
}

} // namespace offload
