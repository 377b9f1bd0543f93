// Plans the jobs of one source: Clang's passes and the vendors' tools as they
// are, and our own steps in place of Clang's offloading tools.

#include "bundler/ClangBundle.h"
#include "driver/plan/link/FatBinary.h"
#include "driver/toolchain/ClangArguments.h"
#include "driver/toolchain/Installation.h"
#include "driver/toolchain/VendorTools.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

/// Options that name a file which every pass would write.
static constexpr StringLiteral SideOutputFlags[] = {
    "-serialize-diagnostic-file", "-diagnostic-log-file",
    "-opt-record-file",           "-split-dwarf-output",
    "-stack-usage-file",          "-header-include-file",
    "-dependency-file",           "-dependency-dot"};
static constexpr StringLiteral SideOutputPrefixes[] = {
    "-ftime-trace=", "-stats-file=", "-coverage-notes-file="};

namespace {

struct PackagedImage {
  DeviceTarget Target;
  std::string Path;
};

class SourcePlanner {
public:
  SourcePlanner(Planner &P, StringRef Source, Commands Passes)
      : P(P), Source(Source), Passes(std::move(Passes)) {}

  Error run();

private:
  Error add(ClangCommand &Each);
  void addPass(ClangCommand &Pass);
  Error addBundler(const ClangCommand &Bundler);
  void addPackage(const ClangCommand &Packager);
  Error addFinishedPackage(ClangCommand &Wrapper);
  Error addVendorTool(ClangCommand &Tool);

  void dropArchiveUnbundling();

  Planner &P;
  StringRef Source;
  Commands Passes;
};

} // namespace

/// The images that the packagers among \p Passes take.
static std::vector<PackagedImage>
packagedImages(ArrayRef<ClangCommand> Passes) {
  std::vector<PackagedImage> Images;
  for (const ClangCommand &Packager : Passes) {
    for (const std::string &Spec : Packager.valuesJoinedTo("--image=file=")) {
      auto [Path, Fields] = StringRef(Spec).rsplit(",triple=");
      auto Field = [&](StringRef Key) {
        return Fields.split(Key).second.split(',').first;
      };
      Images.push_back({{object::getOffloadKind(Field(",kind=")),
                         Fields.split(',').first.str(), Field(",arch=").str()},
                        Path.str()});
    }
  }
  return Images;
}

/// Clang treats some attributes differently from sm_70 and from sm_90 on, and
/// some builtins from one AMD generation to the next.
static std::string familyOf(const DeviceTarget &Target) {
  if (Target.Kind != object::OFK_Cuda && Target.Kind != object::OFK_HIP)
    return "";
  StringRef Arch = processorOf(Target.Arch);
  if (unsigned Number = 0;
      Arch.consume_front("sm_") && !Arch.consumeInteger(10, Number))
    return Number >= 90 ? "sm_90" : Number >= 70 ? "sm_70" : "sm_20";
  if (Arch.starts_with("gfx") && !Arch.contains('-'))
    return Arch.drop_back(2).str();
  return "";
}

void SourcePlanner::addPass(ClangCommand &Pass) {
  Job &Work = Pass.Work;
  Work.Command[0] = ownPath();
  Work.Family = familyOf(Pass.Target);
  adaptPass(Pass, P.Installed);
  // With -save-temps, Clang's new driver packages HIP bitcode unoptimized.
  if (Pass.WritesBitcode && P.Line.Args.hasArg(opt::OPT_save_temps_EQ) &&
      any_of(packagedImages(Passes), [&](const PackagedImage &Image) {
        return is_contained(Work.Outputs, Image.Path);
      }))
    if (auto Flag = find(Work.Command, "-disable-llvm-passes");
        Flag != Work.Command.end())
      Work.Command.erase(Flag);
  for (StringRef Flag : SideOutputFlags)
    if (const std::string *Path = Pass.valueOf(Flag);
        Path && !is_contained(Work.Outputs, *Path))
      Work.SideOutputs.push_back(*Path);
  for (StringRef Prefix : SideOutputPrefixes)
    append_range(Work.SideOutputs, Pass.valuesJoinedTo(Prefix));

  // The host pass reads the device code only after it has parsed the source.
  Strings Embedded = Pass.valuesJoinedTo("-fembed-offload-object=");
  if (const std::string *Path = Pass.valueOf("-fcuda-include-gpubinary"))
    Embedded.push_back(*Path);
  const std::string *Language = Pass.valueOf("-x");
  bool Parses = Language && *Language != "ir";
  for (const std::string &Path : Embedded) {
    erase(Work.Inputs, Path);
    (Parses ? Work.LateInputs : Work.Inputs).push_back(Path);
  }
  P.Jobs.add(Work);
}

Error SourcePlanner::addBundler(const ClangCommand &Bundler) {
  std::string Type = Bundler.valuesJoinedTo("-type=").front();
  Strings Alignment = Bundler.valuesJoinedTo("-bundle-align=");
  bool Unbundles = Bundler.Work.Kind == JobKind::Unbundle;
  if (Type == "o" && Unbundles)
    return createStringError(
        "cannot link in the manner of Clang's older driver; "
        "give -fgpu-rdc on the command line itself");

  Strings Ins = Bundler.valuesJoinedTo("-input=");
  Strings Outs = Bundler.valuesJoinedTo("-output=");
  Job Step = stepJob(Bundler.Work.Kind, Unbundles ? "unbundle" : "bundle",
                     Source, Unbundles ? "" : Outs.front());
  Step.Inputs = Ins;
  Step.Outputs = Outs;
  if (Unbundles)
    Step.Command.push_back("--input=" + Ins.front());
  StringRef Comment = commentIn(Type);
  if (!Comment.empty())
    Step.Command.push_back(("--comment=" + Comment).str());
  else if (!Unbundles)
    addCompression(Step, P.Line);
  if (!Unbundles && bundleTakesHostID(Passes))
    Step.Command.emplace_back("--take-host-id");
  if (!Alignment.empty())
    Step.Command.push_back("--align=" + Alignment.front());

  std::string Targets = Bundler.valuesJoinedTo("-targets=").front();
  SmallVector<StringRef> IDs(split(Targets, ','));
  for (auto [ID, Path] : zip(IDs, Unbundles ? Outs : Ins))
    Step.Command.push_back("--entry=" + normalizeBundleID(ID) + "," + Path);
  P.Jobs.add(std::move(Step));
  return Error::success();
}

void SourcePlanner::addPackage(const ClangCommand &Packager) {
  // Without -fgpu-rdc, the package only leads to a device link.
  if (any_of(Passes, [](const ClangCommand &Each) {
        return Each.has("--emit-fatbin-only");
      }))
    return;
  Job Step = stepJob(JobKind::Package, "package", Source,
                     Packager.Work.Outputs.front());
  PlannedCode &Code = P.Code[Source];
  for (const auto &[Target, Path] : packagedImages(Packager)) {
    addImage(Step, Target, Path);
    Code.Targets.push_back(Target);
    Code.HasBitcode |= any_of(Passes, [&](const ClangCommand &Pass) {
      return Pass.WritesBitcode && is_contained(Pass.Work.Outputs, Path);
    });
  }
  P.Jobs.add(std::move(Step));
}

/// HIP without -fgpu-rdc, when the user asks for --offload-new-driver.
Error SourcePlanner::addFinishedPackage(ClangCommand &Wrapper) {
  std::vector<LinkedImage> Linked;
  for (const auto &[Target, Path] : packagedImages(Passes)) {
    Expected<LinkedImage> Image =
        planDeviceLink(P, {.Unit = Source.str(),
                           .Target = Target,
                           .Stem = P.Files.intermediate(Source, Target.Arch),
                           .Input = Path});
    if (!Image)
      return Image.takeError();
    Linked.push_back(*Image);
  }
  planFatBinary(P, Source, Linked, *Wrapper.valueOf("-o"));
  return Error::success();
}

Error SourcePlanner::addVendorTool(ClangCommand &Tool) {
  Job &Work = Tool.Work;
  if (Tool.runs("fatbinary")) {
    Work.Arch.clear();
    for (std::string &Arg : Work.Command)
      if (auto [Spec, Path] = StringRef(Arg).split(",file="); !Path.empty())
        Arg = (Spec + ",file=" + quoteForNvidia(Path)).str();
    if (P.Line.compresses())
      Work.Command.emplace_back(CompressFatBinary);
  } else if (Tool.runs("ptxas")) {
    if (Error E = checkCudaArch(Tool.Target.Arch, P.Installed.cuda()))
      return E;
  } else if (Work.Kind == JobKind::DeviceLink) {
    if (Error E = checkNoEntryPoint(Work.Command))
      return E;
  }
  // To NVIDIA's tools, "-" is a file like any other.
  if (Tool.runs("fatbinary") || Tool.runs("ptxas"))
    replace(Work.Command, std::string("-"), std::string("/proc/self/fd/1"));
  P.Jobs.add(Work);
  return Error::success();
}

Error SourcePlanner::add(ClangCommand &Each) {
  if (Each.Work.Kind == JobKind::Compile)
    addPass(Each);
  else if (Each.Work.Kind == JobKind::Package)
    addPackage(Each);
  else if (Each.runs("clang-offload-bundler"))
    return addBundler(Each);
  else if (Each.runs("clang-linker-wrapper"))
    return addFinishedPackage(Each);
  else
    return addVendorTool(Each);
  return Error::success();
}

/// Clang's older driver searches the link's archives for device code even when
/// a source is finished by itself.
void SourcePlanner::dropArchiveUnbundling() {
  Strings Archives;
  erase_if(Passes, [&](const ClangCommand &Each) {
    if (Each.has("-type=a"))
      append_range(Archives, Each.valuesJoinedTo("-output="));
    return Each.has("-type=a");
  });
  for (ClangCommand &Each : Passes)
    erase_if(Each.Work.Command, [&](const std::string &Arg) {
      return is_contained(Archives, Arg);
    });
}

Error SourcePlanner::run() {
  bool Offloads = any_of(
      Passes, [](const ClangCommand &Each) { return Each.OffloadKinds != 0; });
  P.Offloads |= Offloads;
  dropArchiveUnbundling();
  assignCompilationID(P.Line, Source, Passes);
  for (ClangCommand &Each : Passes) {
    Each.Work.Unit = Source;
    if (!Offloads)
      continue;
    Each.Work.Arch = Each.onDevice() ? Each.Target.label() : "host";
    for (OffloadKind Kind : {object::OFK_Cuda, object::OFK_HIP})
      if (Each.OffloadKinds & Kind)
        P.Runtimes.insert(Kind);
  }

  std::vector<Job> Joins;
  if (Offloads)
    Joins = separatePassOutputs(P, Source, Passes);
  for (ClangCommand &Each : Passes)
    if (Error E = add(Each))
      return E;
  for (Job &Join : Joins)
    P.Jobs.add(std::move(Join));
  return Error::success();
}

Error planSource(Planner &P, StringRef Source, Commands Passes) {
  Expected<bool> IsAssembly = planAmdgpuAssembly(P, Source, Passes);
  if (!IsAssembly || *IsAssembly)
    return IsAssembly.takeError();
  return SourcePlanner(P, Source, std::move(Passes)).run();
}

} // namespace offload
