// Dependency files, time traces and preprocessed text cover every pass. Clang
// leaves some passes out, and has others overwrite each other.

#include "driver/plan/Planner.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

static void redirect(ClangCommand &Pass, std::string &Argument,
                     const std::string &Path) {
  erase(Pass.Work.Outputs, Argument);
  Pass.Work.Outputs.push_back(Argument = Path);
}

static std::string passFile(Planner &P, StringRef Source,
                            const ClangCommand &Pass, StringRef Extension) {
  return P.Files.temporary(sys::path::stem(Source) + "-" + Pass.Work.Arch +
                           "-own" + Extension);
}

/// Clang names no file when all the passes are HIP's for a device.
static std::string defaultDependencyFile(const CommandLine &Line,
                                         StringRef Source) {
  if (const llvm::opt::Arg *Named = Line.Args.getLastArg(opt::OPT_MF))
    return Named->getValue();
  if (Line.Args.hasArg(opt::OPT_M, opt::OPT_MM))
    return Line.Args.getLastArgValue(opt::OPT_o, "-").str();
  SmallString<128> Path =
      Line.Args.getLastArgValue(opt::OPT_o, sys::path::filename(Source));
  sys::path::replace_extension(Path, "d");
  return Path.str().str();
}

static std::optional<Job> separateDependencies(Planner &P, StringRef Source,
                                               Commands &Passes) {
  // With -M, Clang would bundle HIP's rules as text, which make cannot read.
  erase_if(Passes,
           [](const ClangCommand &Each) { return Each.has("-type=d"); });

  std::string Destination;
  std::vector<ClangCommand *> Readers;
  for (ClangCommand &Pass : Passes) {
    if (Pass.Work.Kind != JobKind::Compile || !Pass.has("-MT"))
      continue;
    Readers.insert(Pass.onDevice() ? Readers.end() : Readers.begin(), &Pass);
    std::string *File = Pass.valueOf("-dependency-file");
    if (File && !P.Files.holds(*File))
      Destination = *File;
  }
  if (Readers.empty())
    return std::nullopt;
  if (Destination.empty())
    Destination = defaultDependencyFile(P.Line, Source);

  MergeDependenciesStep Step{Destination, Readers.front()->has("-MP")};
  for (ClangCommand *Pass : Readers) {
    Strings &Command = Pass->Command;
    if (!Pass->has("-dependency-file"))
      Command.insert(find(Command, "-MT"), {"-dependency-file", ""});
    std::string Own = passFile(P, Source, *Pass, ".d");
    redirect(*Pass, *Pass->valueOf("-dependency-file"), Own);
    Step.Inputs.push_back(Own);
  }
  Job Merge = stepJob(JobKind::Join, Source, std::move(Step));
  // A source that fails leaves no dependency file.
  Merge.Inputs.clear();
  for (const ClangCommand &Each : Passes)
    append_range(Merge.Inputs, Each.Work.Outputs);
  return Merge;
}

/// For CUDA, Clang preprocesses for each device and then drops the text.
static std::optional<Job> separatePreprocessed(Planner &P, StringRef Source,
                                               Commands &Passes) {
  ClangCommand &Host = Passes.back();
  if (Passes.size() < 2 || Host.onDevice() ||
      !all_of(Passes, [](const ClangCommand &Each) {
        return Each.OffloadKinds == object::OFK_Cuda && Each.has("-E");
      }))
    return std::nullopt;

  ConcatenateStep Join{*Host.valueOf("-o")};
  for (ClangCommand &Pass : Passes) {
    std::string &Output = *Pass.valueOf("-o");
    if (!P.Files.holds(Output))
      redirect(Pass, Output, passFile(P, Source, Pass, ".cui"));
    Join.Inputs.push_back(Output);
  }
  return stepJob(JobKind::Join, Source, std::move(Join));
}

/// Each device's is beside the host's, as k-sm_80.json is beside k.json.
static void separateTimeTraces(Commands &Passes) {
  constexpr StringLiteral Flag = "-ftime-trace=";
  auto Host = find_if(Passes, [&](const ClangCommand &Each) {
    return !Each.onDevice() && !Each.valuesJoinedTo(Flag).empty();
  });
  if (Host == Passes.end())
    return;
  auto IsTraceOption = [](StringRef Arg) {
    return Arg.starts_with("-ftime-trace");
  };
  for (ClangCommand &Pass : Passes) {
    if (Pass.Work.Kind != JobKind::Compile || !Pass.onDevice())
      continue;
    erase_if(Pass.Command, IsTraceOption);
    for (StringRef Option : make_filter_range(Host->Command, IsTraceOption)) {
      std::string Own = Option.str();
      if (Option.starts_with(Flag))
        Own.insert(Own.size() - sys::path::extension(Option).size(),
                   "-" + Pass.Work.Arch);
      Pass.Command.insert(find(Pass.Command, "-x"), Own);
    }
  }
}

/// Clang has the host pass embed the device's output even when that is text.
static void dropEmbedding(ClangCommand &Pass) {
  Strings &Command = Pass.Command;
  if (auto Flag = find(Command, "-fcuda-include-gpubinary");
      Flag != Command.end())
    Command.erase(Flag, Flag + 2);
  erase_if(Command, [](StringRef Arg) {
    return Arg.starts_with("-fembed-offload-object=");
  });
  Pass.Work.Inputs.resize(1);
}

std::vector<Job> separatePassOutputs(Planner &P, StringRef Source,
                                     Commands &Passes) {
  for (ClangCommand &Pass : Passes)
    if (Pass.Work.Kind == JobKind::Compile &&
        (Pass.has("-E") || Pass.has("-Eonly")))
      dropEmbedding(Pass);

  separateTimeTraces(Passes);
  std::vector<Job> Joins;
  if (std::optional<Job> Join = separatePreprocessed(P, Source, Passes))
    Joins.push_back(std::move(*Join));
  if (std::optional<Job> Merge = separateDependencies(P, Source, Passes))
    Joins.push_back(std::move(*Merge));
  return Joins;
}

} // namespace offload
