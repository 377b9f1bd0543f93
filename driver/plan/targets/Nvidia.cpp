// The jobs of NVIDIA's tools: ptxas, nvlink and fatbinary.

#include "driver/plan/link/SplitLink.h"
#include "driver/plan/targets/TargetPlanner.h"
#include "driver/toolchain/ClangArguments.h"
#include "driver/toolchain/ToolOptions.h"
#include "driver/toolchain/VendorTools.h"
#include "wrapper/select/DeviceInputs.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offload {

namespace {

class NvidiaPlanner final : public TargetPlanner {
public:
  const TargetRules &rules() const override { return nvidiaRules(); }
  Error planLink(const DeviceLinkPlanner &Link) const override;
  Job container(Planner &P, ArrayRef<LinkedImage> Images,
                StringRef Output) const override;
  Error adaptTool(Planner &P, const ClangCommand &Clangs,
                  Job &Work) const override;
};

} // namespace

/// fatbinary's form of --offload-compress.
static constexpr StringLiteral CompressFlag = "--compress-all";

static Argument quoted(Argument File) {
  File.QuotesCommas = true;
  return File;
}

static Argument optionsFile(StringRef List) {
  return quoted(Argument::input("--options-file=", List, FileType::List));
}

/// The options that the optimize and split steps have in common.
static Expected<std::vector<Argument>>
codeOptions(const DeviceLinkPlanner &Link, ArrayRef<std::string> Libraries,
            std::string &Level) {
  const CudaSdk &Cuda = Link.P.Installed.cuda();
  Strings Query = cudaArguments(Cuda);
  append_range(Query, Link.Options.render({opt::OPT_cuda_feature_EQ}));
  append_values(Query, "-march=" + withoutFamily(Link.Target.Arch), "-flto",
                "-nogpulib");
  Expected<ClangCommand> Clangs = Link.askForLinkLine(Query);
  if (!Clangs)
    return Clangs.takeError();
  adaptPtxVersion(Clangs->Command, Link.Target.Arch, Cuda);
  Strings Levels = Clangs->valuesJoinedTo("-plugin-opt=O");
  Level = Levels.empty() ? "2" : Levels.back();

  std::vector<Argument> Settings = {
      "--level=" + Level, Argument::input("--manifest=", Link.Request.Manifest,
                                          FileType::Manifest)};
  for (const std::string &Features :
       Clangs->valuesJoinedTo("--plugin-opt=-mattr="))
    Settings.emplace_back("--feature=" + Features);
  // Each of nvcc's sources has its own arithmetic, which its bitcode spells
  // out.
  for (const std::string &Tuning : Link.Options.values({opt::OPT_mllvm}))
    if (!Link.P.Line.Nvcc || !Tuning.starts_with("-nvptx-prec-"))
      Settings.emplace_back("--mllvm=" + Tuning);
  for (const std::string &Library : Libraries)
    Settings.push_back(Argument::input("--library=", Library));
  return Settings;
}

/// ptxas warns if it gets two levels of optimization.
static bool setsLevel(StringRef Option) {
  return Option.starts_with("-O") || Option.starts_with("--opt-level");
}

/// The command, but for its files.
static Strings ptxas(const DeviceLinkPlanner &Link, const std::string &Level) {
  StringRef Chosen = Link.P.Line.Args.getLastArgValue(opt::OPT_ptxas_path_EQ);
  Strings Command = {Chosen.empty() ? cudaTool(Link.P.Installed.cuda(), "ptxas")
                                    : Chosen.str(),
                     "-m64",
                     "-c",
                     "-O" + Level,
                     "-arch",
                     Link.Target.Arch};
  Strings Users = Link.Options.values({opt::OPT_Xcuda_ptxas});
  if (any_of(Users, setsLevel))
    erase_if(Command, setsLevel);
  append_range(Command, Users);
  return Command;
}

/// It lacks only its inputs.
static Job optimizeJob(const DeviceLinkPlanner &Link,
                       ArrayRef<Argument> Settings, const std::string &Ptx) {
  Job Optimize = Link.job(JobKind::Optimize, {}, Ptx);
  Optimize.Args = stepJob(JobKind::Optimize, "optimize", "", Ptx).Args;
  Optimize.Args.emplace_back("--target=" + Link.Target.str());
  append_range(Optimize.Args, Settings);
  return Optimize;
}

/// nvlink cannot read bitcode. This plans the way from that to cubins, and adds
/// those to \p Nvlink.
static Error planBitcode(const DeviceLinkPlanner &Link,
                         ArrayRef<std::string> Libraries, Job &Nvlink) {
  std::string Level;
  Expected<std::vector<Argument>> Settings =
      codeOptions(Link, Libraries, Level);
  if (!Settings)
    return Settings.takeError();
  Strings Ptxas = ptxas(Link, Level);

  const std::string &Stem = Link.Request.Stem;
  std::string Ptx = Stem + ".lto.s", Cubin = Stem + ".lto.cubin",
              Inputs = optimizerListFile(Stem);
  Job Optimize = optimizeJob(Link, *Settings, Ptx);
  if (Link.Request.MayMakePtx) {
    auto [Virtual, Path, When, Role] = ptxImage(Link.Request);
    Job Embedded = optimizeJob(Link, *Settings, Path);
    Embedded.Inputs = When;
    Link.add(std::move(Embedded),
             Argument::input("--inputs=", When.front(), FileType::List), When);
  }
  Job Assemble = Link.job(JobKind::Assemble, Ptxas, Cubin);
  append_values(Assemble.Args, "-o", Argument::output("", Cubin));
  Assemble.Inputs = {Ptx};
  Nvlink.Inputs.push_back(Cubin);

  // The two jobs for the whole program run only if the parts step lists inputs
  // for them.
  Strings Conditions = Link.Conditions;
  if (maySplit(Link.P, Link.Request)) {
    Inputs = Stem + ".whole.rsp";
    Conditions = Optimize.Inputs = {Inputs};
    Strings Options;
    for (const Argument &Each : *Settings)
      Options.push_back(Each.str());
    append_values(Options, "--whole-list=" + Inputs, "--whole-output=" + Cubin);
    for (const std::string &Tuning : Link.Options.values({opt::OPT_mllvm}))
      if (!isTuningOption(Tuning))
        Options.push_back("--keep-whole=" + Tuning);
    for (const std::string &Arg : drop_begin(Ptxas))
      if (!touchesNoFile(Arg))
        Options.push_back("--keep-whole=" + Arg);
    Options.emplace_back("--");
    append_range(Options, Ptxas);
    Nvlink.Inputs.push_back(planSplit(Link.P, Link.Request, Options, Inputs));
    Nvlink.Args.push_back(optionsFile(Nvlink.Inputs.back()));
  } else {
    Nvlink.Args.push_back(Argument::input("", Cubin));
  }
  Link.add(std::move(Optimize),
           Argument::input("--inputs=", Inputs, FileType::List), Conditions);
  Link.add(std::move(Assemble), Argument::input("", Ptx), Conditions);
  return Error::success();
}

Error NvidiaPlanner::planLink(const DeviceLinkPlanner &Link) const {
  const CudaSdk &Cuda = Link.P.Installed.cuda();
  if (!Link.Request.Optional) {
    if (!Cuda.Found)
      return createStringError(Twine(Cuda.Problem));
    if (Error E = checkCudaArch(Link.Target.Arch, Cuda))
      return E;
  }
  Expected<Strings> Runtime = Link.deviceRuntime();
  if (!Runtime)
    return Runtime.takeError();

  Job Nvlink =
      Link.job(JobKind::DeviceLink, cudaTool(Cuda, "nvlink"), Link.Output);
  append_values(Nvlink.Args, "-o", Argument::output("", Link.Output), "-arch",
                Link.Target.Arch);
  if (Link.Request.HasBitcode || !Runtime->empty())
    if (Error E = planBitcode(Link, *Runtime, Nvlink))
      return E;
  Nvlink.Args.push_back(optionsFile(Link.List));
  Nvlink.Args.back().Conditions = Link.Conditions;
  // nvlink takes from an archive what the files before it need.
  append_range(Nvlink.Args, Link.Options.linkerArgs());
  Link.P.add(std::move(Nvlink));
  return Error::success();
}

Job NvidiaPlanner::container(Planner &P, ArrayRef<LinkedImage> Images,
                             StringRef Output) const {
  Job Work{{.Kind = JobKind::Bundle, .Outputs = {Output.str()}},
           {.Args = {cudaTool(P.Installed.cuda(), "fatbinary"), "-64",
                     "--create", Argument::output("", Output)}}};
  if (P.Line.compresses())
    Work.Args.emplace_back(CompressFlag);
  append_range(Work.Args,
               P.Line.Args.getAllArgValues(opt::OPT_Xcuda_fatbinary));
  if (Strings Options = P.Line.Args.getAllArgValues(opt::OPT_Xcuda_ptxas);
      !Options.empty())
    Work.Args.emplace_back("--cmdline=" + join(Options, " "));
  for (const auto &[Target, Path, Conditions, Role] : Images) {
    if (Role == LinkedImage::RelocatablePtx)
      Work.Args.push_back(
          quoted(Argument::input("--image2=kind=reloc,file=", Path)));
    if (Role != LinkedImage::Embedded)
      continue;
    auto [Form, Number] = StringRef(Target.Arch).split('_');
    Work.Args.push_back(quoted(Argument::input((Twine("--image3=kind=") +
                                                (Form == "sm" ? "elf" : "ptx") +
                                                ",sm=" + Number + ",file=")
                                                   .str(),
                                               Path)));
    Work.Args.back().Conditions = Conditions;
  }
  return Work;
}

Error NvidiaPlanner::adaptTool(Planner &P, const ClangCommand &Clangs,
                               Job &Work) const {
  if (Clangs.runs("fatbinary")) {
    Work.Arch.clear();
    for (Argument &Each : Work.Args)
      Each.QuotesCommas = Each.Prefix.ends_with(",file=");
    if (P.Line.compresses())
      Work.Args.emplace_back(CompressFlag);
  } else if (!Clangs.runs("ptxas")) {
    return Error::success();
  } else if (Error E = checkCudaArch(Work.Target.Arch, P.Installed.cuda())) {
    return E;
  }
  // Clang's own level comes first.
  auto IsLevel = [](const Argument &Each) { return setsLevel(Each.str()); };
  if (Clangs.runs("ptxas") && count_if(Work.Args, IsLevel) > 1)
    Work.Args.erase(find_if(Work.Args, IsLevel));
  // Where the tools are not beside the headers, Clang takes any from PATH.
  const CudaSdk &Cuda = P.Installed.cuda();
  if (Cuda.Found && Cuda.BinDir != Cuda.Path + "/bin" &&
      !P.Line.Args.hasArg(opt::OPT_B) &&
      !(Clangs.runs("ptxas") && P.Line.Args.hasArg(opt::OPT_ptxas_path_EQ)))
    Work.Args.front() =
        cudaTool(Cuda, Clangs.runs("ptxas") ? "ptxas" : "fatbinary");
  // To these tools, "-" is a file like any other.
  for (Argument &Each : Work.Args)
    if (Each.str() == "-")
      Each = "/proc/self/fd/1";
  return Error::success();
}

const TargetPlanner &nvidiaPlanner() {
  static const NvidiaPlanner Instance;
  return Instance;
}

} // namespace offload
