// Plans the jobs of one source: Clang's passes and the vendors' tools as they
// are, and our own steps in place of Clang's offloading tools.

#include "bundler/ClangBundle.h"
#include "driver/frontend/preamble/FirstHeader.h"
#include "driver/plan/CompileDetails.h"
#include "driver/plan/link/FatBinary.h"
#include "driver/plan/targets/TargetPlanner.h"
#include "driver/toolchain/ClangArguments.h"
#include "driver/toolchain/HostMacros.h"
#include "driver/toolchain/Installation.h"
#include "driver/toolchain/PrecompiledHeader.h"
#include "driver/toolchain/SdkIdentity.h"
#include "driver/toolchain/VendorTools.h"
#include "llvm/ADT/StringExtras.h"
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
  std::string familyOf(const ClangCommand &Pass);
  bool maySplit(const ClangCommand &Pass) const;
  void addPass(ClangCommand &Pass);
  Error addBundler(const ClangCommand &Bundler);
  void addPackage(const ClangCommand &Packager);
  Error addFinishedPackage(ClangCommand &Wrapper);

  void dropArchiveUnbundling();
  void adaptPasses();
  void includeLargestHeaderFirst();
  Error stopAtDeviceCode();

  Planner &P;
  StringRef Source;
  Commands Passes;
  /// The distinct results of argumentsToShare() so far.
  std::vector<Strings> OptionSets;
  /// The first pass's CommonOptions.
  Digest SourceOptions;
  std::string FirstHeader;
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

static Strings sideOutputsOf(const ClangCommand &Pass) {
  Strings Paths;
  for (StringRef Flag : SideOutputFlags)
    if (const std::string *Path = Pass.valueOf(Flag);
        Path && !is_contained(Pass.Work.Outputs, *Path))
      Paths.push_back(*Path);
  for (StringRef Prefix : SideOutputPrefixes)
    append_range(Paths, Pass.valuesJoinedTo(Prefix));
  return Paths;
}

/// Whether it runs the preprocessor on a source of CUDA, HIP, C or C++.
static bool readsSource(const ClangCommand &Pass) {
  const std::string *Language = Pass.valueOf("-x");
  return Pass.Work.Kind == JobKind::Compile && Language &&
         is_contained({"cuda", "hip", "c", "c++"}, *Language);
}

/// Passes of one family have the same options, and processors that are alike.
std::string SourcePlanner::familyOf(const ClangCommand &Pass) {
  const DeviceTarget &Target = Pass.Work.Target;
  if ((Target.Kind != object::OFK_Cuda && Target.Kind != object::OFK_HIP) ||
      !Target.hasVendorOf(Target.Arch))
    return "";
  std::string Processors = Target.rules()->parseFamily(Target.Arch);
  if (Processors.empty())
    return "";
  Strings Options = argumentsToShare(Pass);
  size_t Number = find(OptionSets, Options) - OptionSets.begin();
  if (Number == OptionSets.size())
    OptionSets.push_back(std::move(Options));
  return Processors + "/" + utostr(Number);
}

/// Only code that the user never sees by itself may be joined from parts.
bool SourcePlanner::maySplit(const ClangCommand &Pass) const {
  OffloadKind Kind = Pass.Work.Target.Kind;
  const std::string *Output = Pass.valueOf("-o");
  const TargetPlanner *Target = TargetPlanner::of(Pass.Work.Target);
  if (!Target || (Kind != object::OFK_Cuda && Kind != object::OFK_HIP) ||
      !P.Line.maySplit() || Pass.WritesBitcode || !Output)
    return false;
  return any_of(Passes, [&](const ClangCommand &Next) {
    return is_contained(Next.Work.Inputs, *Output) &&
           Target->takesParts(Pass, Next);
  });
}

void SourcePlanner::addPass(ClangCommand &Pass) {
  JobOutline &Work = Pass.Work;
  Pass.Command[0] = ownPath();
  if (any_of(packagedImages(Passes), [&](const PackagedImage &Image) {
        return is_contained(Work.Outputs, Image.Path);
      })) {
    // With -S, Clang 23 packages HIP's IR as text, which no link can read.
    replace(Pass.Command, std::string("-emit-llvm"),
            std::string("-emit-llvm-bc"));
    Pass.WritesBitcode = Pass.has("-emit-llvm-bc");
    // With -save-temps, Clang's new driver packages HIP bitcode unoptimized.
    if (auto Flag = find(Pass.Command, "-disable-llvm-passes");
        Pass.WritesBitcode && Flag != Pass.Command.end() &&
        P.Line.Args.hasArg(opt::OPT_save_temps_EQ))
      Pass.Command.erase(Flag);
  }
  append_range(Work.SideOutputs, sideOutputsOf(Pass));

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

  if (maySplit(Pass))
    Pass.Command.insert(std::next(find(Pass.Command, "-cc1")), SplitFlag.str());
  Work.Family = familyOf(Pass);
  CompileDetails Details = describeCompile(Pass, P.Files.path());
  if (SourceOptions.empty())
    SourceOptions = Details.CommonOptions;
  Details.SourceOptions = SourceOptions;
  if (readsSource(Pass))
    Details.FirstHeader = FirstHeader;
  Job Compile = toJob(Pass);
  Compile.Details = std::move(Details);
  P.add(std::move(Compile));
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
  std::string Targets = Bundler.valuesJoinedTo("-targets=").front();
  SmallVector<StringRef> IDs(split(Targets, ','));
  BundleFiles Entries;
  for (auto [ID, Path] : zip(IDs, Unbundles ? Outs : Ins))
    Entries.push_back({normalizeBundleID(ID), Path});
  std::string Comment = commentIn(Type).str();
  if (Unbundles) {
    P.add(stepJob(JobKind::Unbundle, Source,
                  UnbundleStep{Ins.front(), Comment, Entries}));
    return Error::success();
  }
  BundleStep Step{.Output = Outs.front(),
                  .Comment = Comment,
                  .TakesHostID = bundleTakesHostID(Passes),
                  .Entries = Entries};
  if (Comment.empty())
    addCompression(Step, P, /*IsLoaded=*/!Alignment.empty());
  if (!Alignment.empty())
    to_integer(Alignment.front(), Step.Alignment.emplace());
  P.add(stepJob(Bundler.Work.Kind, Source, std::move(Step)));
  return Error::success();
}

void SourcePlanner::addPackage(const ClangCommand &Packager) {
  // Without -fgpu-rdc, the package only leads to a device link.
  if (any_of(Passes, [](const ClangCommand &Each) {
        return Each.has("--emit-fatbin-only");
      }))
    return;
  PackageStep Step{Packager.Work.Outputs.front()};
  PlannedCode &Code = P.Code[Source];
  for (const auto &[Target, Path] : packagedImages(Packager)) {
    Step.Images.push_back({Target, Path});
    bool WantsPtx =
        Target.Kind == object::OFK_Cuda && P.Line.Codes.wantsPtx(Target.Arch);
    if (WantsPtx)
      Step.WantsPtx.push_back(Target.Arch);
    Code.Images.push_back({Target, "", WantsPtx});
    Code.HasBitcode |= any_of(Passes, [&](const ClangCommand &Pass) {
      return Pass.WritesBitcode && is_contained(Pass.Work.Outputs, Path);
    });
  }
  P.add(stepJob(JobKind::Package, Source, std::move(Step)));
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

void noteRelocatableImages(Planner &P, const ClangCommand &FatBinary) {
  PlannedCode &Code = P.Code[FatBinary.Work.Unit];
  Code.IsInNvccFormat = true;
  for (StringRef Spec : FatBinary.valuesJoinedTo("--image3=kind="))
    Code.addInNvccFormat(((Spec.starts_with("elf") ? "sm_" : "compute_") +
                          Spec.split(",sm=").second.split(',').first)
                             .str());
}

Error addVendorTool(Planner &P, const ClangCommand &Tool, StringRef GroupList) {
  if (Tool.Work.Kind == JobKind::DeviceLink)
    if (Error E = checkNoEntryPoint(Tool.Command))
      return E;
  Job Work = toJob(Tool);
  if (const TargetPlanner *Target = TargetPlanner::of(Work.Target))
    if (Error E = Target->adaptTool(P, Tool, Work))
      return E;
  P.add(std::move(Work), GroupList);
  return Error::success();
}

Error SourcePlanner::add(ClangCommand &Each) {
  if (Each.runs("fatbinary") && P.Line.relocatable())
    noteRelocatableImages(P, Each);
  if (Each.Work.Kind == JobKind::Compile)
    addPass(Each);
  else if (Each.Work.Kind == JobKind::Package)
    addPackage(Each);
  else if (Each.runs("clang-offload-bundler"))
    return addBundler(Each);
  else if (Each.runs("clang-linker-wrapper"))
    return addFinishedPackage(Each);
  else
    return addVendorTool(P, Each, Passes.back().Work.Stub);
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
    erase_if(Each.Command, [&](const std::string &Arg) {
      return is_contained(Archives, Arg);
    });
}

/// Clang 23 names a device's .dwo file after a temporary one, and that random
/// name would go into the debug information.
static void nameSplitDebugFiles(Commands &Passes) {
  const std::string *Host = Passes.back().valueOf("-split-dwarf-file");
  if (LLVM_VERSION_MAJOR < 23 || !Host || Passes.back().onDevice())
    return;
  StringRef Stem = StringRef(*Host).rsplit('.').first;
  for (ClangCommand &Each : Passes)
    for (StringRef Flag : {"-split-dwarf-file", "-split-dwarf-output"})
      if (std::string *Name = Each.valueOf(Flag); Name && Each.onDevice())
        *Name = (Stem + "_" + Each.Work.Arch + ".dwo").str();
}

void SourcePlanner::adaptPasses() {
  nameSplitDebugFiles(Passes);
  for (ClangCommand &Each : Passes)
    if (Each.Work.Kind == JobKind::Compile)
      adaptPass(Each, P.Installed);
  if (P.Line.Nvcc)
    shareHostMacros(Passes);
  stateSdkIdentity(Passes, P.Installed);
}

/// All passes get the same header, since they must agree in their names.
void SourcePlanner::includeLargestHeaderFirst() {
  auto Readers = make_filter_range(Passes, readsSource);
  // Such a pass gets no preamble, and no check.
  auto IsPlain = [](const ClangCommand &Pass) {
    return Pass.has("-E") || Pass.has("-Eonly") || Pass.Work.Outputs.empty() ||
           !all_of(Pass.Work.Outputs, isOrdinaryFile) ||
           !sideOutputsOf(Pass).empty();
  };
  if (Readers.empty() || any_of(Readers, IsPlain))
    return;
  FirstHeader =
      headerToIncludeFirst(ArrayRef(Readers.begin()->Command).drop_front(2));
  if (FirstHeader.empty())
    return;
  for (ClangCommand &Each : Readers)
    Each.Command.insert(find(Each.Command, "-x"), {"-include", FirstHeader});
}

/// The fat binary, or its one image, takes the place of the host's object.
Error SourcePlanner::stopAtDeviceCode() {
  auto Last = find_if(
      Passes, [](const ClangCommand &Each) { return Each.runs("fatbinary"); });
  if (Last == Passes.end() || !P.Line.Args.hasArg(opt::OPT_c))
    return createStringError(
        "--offload-emit=fatbin takes -c and a CUDA source");
  bool IsImage = P.Line.Emits == Product::Image;
  const ClangCommand Host = Passes.back();
  std::string Made = (IsImage ? Last->Work.Inputs : Last->Work.Outputs).front();
  Passes.erase(IsImage ? Last : Last + 1, Passes.end());
  renameFile(Passes, Made, Host.Work.Outputs.front());
  if (const std::string *File = Host.valueOf("-dependency-file");
      File && !Passes.front().has("-dependency-file"))
    Passes.front().Command.insert(find(Passes.front().Command, "-MT"),
                                  {"-dependency-file", *File});
  return Error::success();
}

Error SourcePlanner::run() {
  bool Offloads = any_of(
      Passes, [](const ClangCommand &Each) { return Each.OffloadKinds != 0; });
  P.Offloads |= Offloads;
  dropArchiveUnbundling();
  planGencode(P, Passes);
  if (Error E = includeOriginalHeaders(Passes))
    return E;
  adaptPasses();
  if (P.Line.Emits == Product::FatBinary || P.Line.Emits == Product::Image)
    if (Error E = stopAtDeviceCode())
      return E;
  keepIntermediates(P, Source, Passes);
  assignCompilationID(P.Line, Source, Passes);
  for (ClangCommand &Each : Passes) {
    Each.Work.Unit = Source;
    if (!Offloads)
      continue;
    Each.Work.Arch = Each.onDevice() ? Each.Work.Target.label() : "host";
    for (OffloadKind Kind : {object::OFK_Cuda, object::OFK_HIP})
      if (Each.OffloadKinds & Kind)
        P.Runtimes.insert(Kind);
  }

  std::vector<Job> Joins;
  if (Offloads)
    Joins = separatePassOutputs(P, Source, Passes);
  if (Offloads && P.Line.IncludesFirst)
    includeLargestHeaderFirst();
  std::optional<GroupStep> Groups = planGroups(P, Passes);
  for (ClangCommand &Each : Passes) {
    if (Groups && Each.Work.Kind != JobKind::Compile)
      P.add(stepJob(JobKind::Group, Source, *std::exchange(Groups, {})));
    if (Error E = add(Each))
      return E;
  }
  for (Job &Join : Joins)
    P.add(std::move(Join));
  return Error::success();
}

Error planSource(Planner &P, StringRef Source, Commands Passes) {
  Expected<bool> IsAssembly = planAmdgpuAssembly(P, Source, Passes);
  if (!IsAssembly || *IsAssembly)
    return IsAssembly.takeError();
  return SourcePlanner(P, Source, std::move(Passes)).run();
}

} // namespace offload
