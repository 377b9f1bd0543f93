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
  bool takesParts(const ClangCommand &,
                  const ClangCommand &Next) const override {
    return Next.Work.Kind == JobKind::Assemble || Next.runs("fatbinary");
  }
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

static Expected<LinkedCode> linkedCode(const DeviceLinkPlanner &Link,
                                       ArrayRef<std::string> Libraries) {
  const CudaSdk &Cuda = Link.P.Installed.cuda();
  Strings Query = cudaArguments(Cuda);
  append_range(Query, Link.Options.render({opt::OPT_cuda_feature_EQ}));
  append_values(Query, "-march=" + withoutFamily(Link.Target.Arch), "-flto",
                "-nogpulib");
  Expected<ClangCommand> Clangs = Link.askForLinkLine(Query);
  if (!Clangs)
    return Clangs.takeError();
  adaptPtxVersion(Clangs->Command, Link.Target.Arch, Cuda);
  LinkedCode Code{.Target = Link.Target,
                  .Inputs = optimizerListFile(Link.Request.Stem),
                  .Libraries = Libraries,
                  .Manifest = Link.Request.Manifest,
                  .Features = Clangs->valuesJoinedTo("--plugin-opt=-mattr=")};
  int &Level = Code.Level.emplace(2);
  for (const std::string &Text : Clangs->valuesJoinedTo("-plugin-opt=O"))
    to_integer(Text, Level);
  // Each of nvcc's sources has its own arithmetic, which its bitcode spells
  // out.
  for (const std::string &Tuning : Link.Options.values({opt::OPT_mllvm}))
    if (!Link.P.Line.Nvcc || !Tuning.starts_with("-nvptx-prec-"))
      Code.Tuning.push_back(Tuning);
  return Code;
}

/// ptxas warns if it gets two levels of optimization.
static bool setsLevel(StringRef Option) {
  return Option.starts_with("-O") || Option.starts_with("--opt-level");
}

/// The command, but for its files.
static Strings ptxas(const DeviceLinkPlanner &Link, int Level) {
  StringRef Chosen = Link.P.Line.Args.getLastArgValue(opt::OPT_ptxas_path_EQ);
  Strings Command = {Chosen.empty() ? cudaTool(Link.P.Installed.cuda(), "ptxas")
                                    : Chosen.str(),
                     "-m64",
                     "-c",
                     "-O" + itostr(Level),
                     "-arch",
                     Link.Target.Arch};
  Strings Users = Link.Options.values({opt::OPT_Xcuda_ptxas});
  if (any_of(Users, setsLevel))
    erase_if(Command, setsLevel);
  append_range(Command, Users);
  return Command;
}

/// It starts after the job that writes \p List, and runs under \p Conditions.
static void planOptimizer(const DeviceLinkPlanner &Link, OptimizeStep Step,
                          const std::string &List,
                          ArrayRef<std::string> Conditions) {
  Job Optimize = Link.job(JobKind::Optimize, {}, Step.Output);
  Optimize.Args = printOptions(OptimizeStep::Name, Step.options());
  Optimize.Inputs = {List};
  Optimize.keepOnlyIf(Step.Code.Inputs, Conditions);
  Link.P.add(std::move(Optimize));
}

static void planEmbeddedPtx(const DeviceLinkPlanner &Link, LinkedCode Code) {
  LinkedImage Ptx = ptxImage(Link.Request);
  Code.Inputs = Ptx.Conditions.front();
  planOptimizer(Link, {Ptx.Path, Code}, Code.Inputs, Ptx.Conditions);
}

/// Returns the cubin.
static std::string planWholeProgram(const DeviceLinkPlanner &Link,
                                    const LinkedCode &Code) {
  std::string Ptx = wholeAssemblyFile(Link.Request.Stem),
              Cubin = wholeObjectFile(Link.Target, Link.Request.Stem);
  planOptimizer(Link, {Ptx, Code}, Link.List, Link.Conditions);
  Job Assemble =
      Link.job(JobKind::Assemble, ptxas(Link, Code.Level.value_or(0)), Cubin);
  append_values(Assemble.Args, "-o", Argument::output("", Cubin),
                Argument::input("", Ptx));
  Assemble.keepOnlyIf(Ptx, Link.Conditions);
  Assemble.Inputs = {Ptx};
  Link.P.add(std::move(Assemble));
  return Cubin;
}

static SplitLinkStep splitStep(const DeviceLinkPlanner &Link,
                               const LinkedCode &Code) {
  SplitLinkStep Step = splitLinkStep(Link);
  Step.Code = Code;
  Step.Assembler = ptxas(Link, Code.Level.value_or(0));
  for (const std::string &Tuning : Link.Options.values({opt::OPT_mllvm}))
    if (!isTuningOption(Tuning))
      Step.KeepsWholeFor = Tuning;
  for (const std::string &Arg : drop_begin(Step.Assembler))
    if (!touchesNoFile(Arg))
      Step.KeepsWholeFor = Arg;
  return Step;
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
  // nvlink cannot read bitcode, so that becomes cubins first.
  std::optional<SplitLinkStep> Split;
  if (Link.Request.HasBitcode || !Runtime->empty()) {
    Expected<LinkedCode> Code = linkedCode(Link, *Runtime);
    if (!Code)
      return Code.takeError();
    if (Link.Request.MayMakePtx)
      planEmbeddedPtx(Link, *Code);
    if (maySplit(Link))
      Nvlink.Args.push_back(
          optionsFile(Split.emplace(splitStep(Link, *Code)).List));
    else
      Nvlink.Args.push_back(Argument::input(
          "", Nvlink.Inputs.emplace_back(planWholeProgram(Link, *Code))));
  }
  Nvlink.Args.push_back(optionsFile(Link.List));
  Nvlink.Args.back().Conditions = Link.Conditions;
  // nvlink takes from an archive what the files before it need.
  append_range(Nvlink.Args, Link.Options.linkerArgs());
  Link.P.add(Split ? splitLinkJob(std::move(*Split), std::move(Nvlink))
                   : std::move(Nvlink));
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
