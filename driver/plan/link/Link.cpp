// Plans a link: select, link each device image, verify, bundle, wrap, link the
// host, verify again, and sever.

#include "driver/plan/link/FatBinary.h"
#include "driver/plan/link/HostDriver.h"
#include "driver/plan/link/RuntimeLibraries.h"
#include "driver/plan/link/SdkMatch.h"
#include "driver/plan/link/Select.h"
#include "driver/toolchain/VendorTools.h"
#include "runtime-glue/Runtime.h"
#include "wrapper/inputs/StubNames.h"
#include "wrapper/select/DeviceInputs.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace offload {
namespace {

class LinkPlanner {
public:
  LinkPlanner(Planner &P, ClangCommand Command, Strings Driver = {})
      : P(P), Host(std::move(Command)), Driver(std::move(Driver)),
        Link(Host.Work),
        Output(Link.Outputs.empty() ? "a.out" : Link.Outputs.front()) {}

  Error run();

private:
  void unwrap();
  Error surveyInputs();
  Error takeWholeArchives();
  Error planArchive();
  Error planOffloadLink();
  Error planDeviceObject(ArrayRef<std::string> Parts);
  std::vector<LinkedImage> planEmptyImages();
  Error planBareImage(std::vector<LinkedImage> Images,
                      const std::string &Verified);
  std::string planVerify(ArrayRef<LinkedImage> Images);
  std::string planWrap(ArrayRef<LinkedImage> Images, ArrayRef<LinkedImage> Ptx,
                       const std::string &Verified);
  std::vector<LinkedImage> forFatBinary(ArrayRef<LinkedImage> Cubins,
                                        ArrayRef<LinkedImage> Ptx) const;
  void addLinkerOptions(ArrayRef<std::string> Words);
  void keepEntries();
  void planStubNames();
  void addHostCommand(Strings Explainer = {});
  void planHostLink();
  std::optional<Job> redirectDependencies(StringRef Wrapper);
  Job tableCheck(StringRef Linked) const;

  std::string file(const Twine &Name) {
    return P.Files.intermediate(Output, Name);
  }

  Planner &P;
  ClangCommand Host;
  /// The host compiler and its options, if that is to run the linker.
  Strings Driver;
  /// The host command's.
  JobOutline &Link;
  std::string Output;
  /// Whether -r is to finish the device code, and not just gather it.
  bool Severs = false;
  LinkInputs Inputs;
  /// Empty if there is no relocatable device code.
  std::string Manifest;
  /// Has the options that give kernels nvcc's names. Empty if none needs one.
  std::string StubNames;
};

} // namespace

/// Takes the host linker's command out of clang-linker-wrapper's.
void LinkPlanner::unwrap() {
  const llvm::opt::ArgList &Args = P.Line.Args;
  Severs |= Args.hasArg(opt::OPT_offload_link, opt::OPT_hip_link);
  if (!Host.runs("clang-linker-wrapper"))
    return;
  Severs = P.Offloads = true;
  Strings &Command = Host.Command;
  constexpr StringLiteral Linker = "--linker-path=";
  Command.erase(Command.begin(), find_if(Command, [&](StringRef Arg) {
                  return Arg.starts_with(Linker);
                }));
  Command[0].erase(0, Linker.size());
  if (Command.back().starts_with("--compression-level="))
    Command.pop_back();
  if (Args.hasArg(opt::OPT_v) && Command.back() == "--verbose")
    Command.pop_back();
  if (Command.back() == "--compress")
    Command.pop_back();
}

/// The job of a step that reads \p Images, each only if it is made.
template <class Step>
static Job imageJob(JobKind Kind, StringRef Unit, Step Arguments,
                    ArrayRef<LinkedImage> Images) {
  for (const LinkedImage &Each : Images)
    Arguments.Images.push_back({Each.Target, Each.Path});
  Job Work = stepJob(Kind, Unit, std::move(Arguments));
  for (const LinkedImage &Each : Images)
    Work.keepOnlyIf(Each.Path, Each.Conditions);
  Work.AlwaysRuns = true;
  return Work;
}

/// Returns a file that is there once the images have passed.
std::string LinkPlanner::planVerify(ArrayRef<LinkedImage> Images) {
  std::string Stamp = file("verified");
  P.add(imageJob(
      JobKind::Verify, Output,
      VerifyStep{Stamp, Manifest, P.Line.OnlyWarns, {}, Host.Command}, Images));
  return Stamp;
}

std::vector<LinkedImage>
LinkPlanner::forFatBinary(ArrayRef<LinkedImage> Cubins,
                          ArrayRef<LinkedImage> Ptx) const {
  std::vector<LinkedImage> All = Cubins;
  append_range(All, Ptx);
  if (!P.Line.Nvcc)
    return All;
  // Objects in nvcc's format keep their PTX for the GPU's driver to link.
  ArrayRef<FatObject> Objects = Inputs.Found.FatObjects;
  if (P.Line.Emits != Product::LinkedFatBinary &&
      Inputs.BitcodeTargets.empty() &&
      all_of(Objects, std::mem_fn(&FatObject::RegistersItself)))
    for (LinkedImage &Each : All)
      if (P.Line.Codes.isVirtual(Each.Target.Arch))
        Each.Is = LinkedImage::OnlyChecked;
  for (const FatObject &Object : Objects)
    if (P.Line.Nvcc->KeepsRelocatablePtx && !Object.Lazy &&
        !Object.NvccModules.empty())
      All.push_back({.Path = Object.Path, .Is = LinkedImage::RelocatablePtx});
  return All;
}

std::string LinkPlanner::planWrap(ArrayRef<LinkedImage> Images,
                                  ArrayRef<LinkedImage> Ptx,
                                  const std::string &Verified) {
  std::vector<LinkedImage> Wrapped;
  for (const Runtime &Each : runtimes()) {
    std::vector<LinkedImage> Ours;
    copy_if(Images, std::back_inserter(Ours), [&](const LinkedImage &Image) {
      return Image.Target.Kind == Each.Kind;
    });
    if (Each.Kind == object::OFK_OpenMP || Ours.empty()) {
      append_range(Wrapped, Ours);
      continue;
    }
    LinkedImage Fat{{Each.Kind, Ours.front().Target.Triple, "generic"},
                    file(Each.Name.lower() + ".fatbin")};
    for (const LinkedImage &Image : Ours)
      append_range(Fat.Conditions, Image.Conditions);
    if (Fat.Conditions.size() < Ours.size())
      Fat.Conditions.clear();
    if (Each.Kind == object::OFK_Cuda)
      Ours = forFatBinary(Ours, Ptx);
    planFatBinary(P, Output, Ours, Fat.Path);
    Wrapped.push_back(Fat);
  }

  std::string Object = file("wrapper.o");
  Job Wrap = imageJob(
      JobKind::Wrap, Output,
      WrapStep{Object, Link.Target.Triple, Manifest, Inputs.Line.Relocatable},
      Wrapped);
  Wrap.Inputs.push_back(Verified);
  P.add(std::move(Wrap));
  return Object;
}

void LinkPlanner::addLinkerOptions(ArrayRef<std::string> Words) {
  Host.Command.insert(Driver.empty() ? Host.Command.end()
                                     : endOfInputs(Host.Command),
                      Words.begin(), Words.end());
}

/// Nothing refers to an entry but the table's bounds. Under --gc-sections that
/// is enough for every linker except lld, and GNU ld when told otherwise.
void LinkPlanner::keepEntries() {
  if (Triple(Link.Target.Triple).isOSBinFormatELF() &&
      (linkerIs(Host, "lld") || any_of(Host.Command, [](StringRef Arg) {
         return Arg == "start-stop-gc" || Arg == "-zstart-stop-gc";
       })))
    addLinkerOptions({"-z", "nostart-stop-gc"});
}

Job LinkPlanner::tableCheck(StringRef Linked) const {
  VerifyTableStep Step{Manifest, P.Line.OnlyWarns, Linked.str(), Output};
  // CMake takes the last command that nvcc prints with its -L for the link.
  if ((Inputs.hasNvccCode() && Driver.empty()) ||
      Inputs.Found.hasLinkedLibrary())
    Step.HostLink = Host.Command;
  Job Check = stepJob(JobKind::Verify, Output, std::move(Step));
  Check.Inputs = Check.Outputs = Link.Outputs;
  return Check;
}

void LinkPlanner::planStubNames() {
  bool HasUnseenCallers = P.Line.Nvcc && !P.Jobs.nodes().empty();
  if (Link.Kind != JobKind::HostLink || P.Line.Emits != Product::Usual ||
      findOtherStubNames(Inputs.Found, HasUnseenCallers).empty())
    return;
  StubNames = file("stubs.rsp");
  Job Step =
      stepJob(JobKind::Select, Output, StubNamesStep{StubNames, Host.Command});
  Step.Inputs = Link.Inputs;
  P.add(std::move(Step));
  P.Offloads = true;
}

void LinkPlanner::addHostCommand(Strings Explainer) {
  Job Work = toJob(Driver.empty() ? Host : throughDriver(Host, Driver));
  if (!StubNames.empty()) {
    Work.Args.insert(
        Work.Args.begin() + 1,
        Argument::input(Driver.empty() ? "@" : "--for-linker=@", StubNames));
    Work.Inputs.push_back(StubNames);
  }
  Work.Explainer = std::move(Explainer);
  P.add(std::move(Work));
}

/// The linker's list of its inputs would name \p Wrapper, which is temporary. A
/// build system would then link again each time.
std::optional<Job> LinkPlanner::redirectDependencies(StringRef Wrapper) {
  constexpr StringLiteral Flag = "--dependency-file=";
  auto Named = find_if(reverse(Host.Command),
                       [&](StringRef Arg) { return Arg.starts_with(Flag); });
  if (Named == Host.Command.rend() || Inputs.Line.Relocatable)
    return std::nullopt;
  std::string Listed = file("link.d");
  Job Rewrite = stepJob(JobKind::Join, Output,
                        MergeDependenciesStep{Named->substr(Flag.size()),
                                              /*IsPhony=*/true,
                                              {Listed},
                                              Wrapper.str()});
  *Named = Flag.str() + Listed;
  Rewrite.Inputs = Link.Outputs;
  return Rewrite;
}

void LinkPlanner::planHostLink() {
  keepEntries();
  std::string Linked = Inputs.Line.Output;
  if (Inputs.Line.Relocatable) {
    Linked = file("unsevered.o");
    for (auto At = Host.Command.begin(); At + 1 != Host.Command.end(); ++At)
      if (*At == "-o")
        At[1] = Linked;
    Link.Outputs = {Linked};
    // Nothing says yet which functions are needed. The final link collects.
    if (any_of(Host.Command,
               [](StringRef Arg) { return Arg.ltrim('-') == "gc-sections"; }))
      addLinkerOptions({"--no-gc-sections"});
  }
  addHostCommand(stepCommand(ExplainStep{.HostLink = Host.Command}));
  P.add(tableCheck(Linked));
  if (Inputs.Line.Relocatable)
    P.add(stepJob(JobKind::Sever, Output, SeverStep{Output, Linked}));
}

Error LinkPlanner::planOffloadLink() {
  if (P.Line.Args.hasFlag(opt::OPT_fopenmp_target_jit,
                          opt::OPT_fno_openmp_target_jit, false))
    return createStringError("-fopenmp-target-jit is not supported");
  P.Offloads = true;
  Expected<PlannedSelection> Selected =
      planSelect(P, Host, Inputs, Output, /*HasDriver=*/!Driver.empty());
  if (!Selected)
    return Selected.takeError();
  Manifest = Selected->Manifest;
  std::vector<LinkedImage> Images, Ptx;
  for (const DeviceLinkRequest &Request : Selected->Links) {
    if (Error E = planDeviceLink(P, Request).moveInto(Images.emplace_back()))
      return E;
    if (Request.MayMakePtx)
      Ptx.push_back(ptxImage(Request));
  }
  std::string Verified = planVerify(Images);
  if (P.Line.Emits > Product::DeviceLink)
    return planBareImage(Images, Verified);
  std::string Wrapper = planWrap(Images, Ptx, Verified);

  // It goes ahead of the libraries that it calls. With the device runtime, the
  // image is registered by that one's constructor, which is to be the first.
  Strings Added = {Wrapper};
  if (!Selected->RuntimeList.empty())
    Added.push_back("@" + Selected->RuntimeList);
  if (P.Line.Emits == Product::DeviceLink) {
    Link.Inputs = {Wrapper};
    return planDeviceObject(Added);
  }
  Strings &Args = Selected->HostArguments;
  auto Named = find(Args, "-o");
  Args.insert(!Driver.empty()           ? startOfInputs(Args)
              : Args.end() - Named >= 2 ? Named + 2
                                        : Args.begin(),
              Added.begin(), Added.end());
  Link.Inputs.push_back(Wrapper);
  Host.Command.resize(1);
  append_range(Host.Command, Args);
  std::optional<Job> Dependencies = redirectDependencies(Wrapper);
  planHostLink();
  if (Dependencies)
    P.add(std::move(*Dependencies));
  return Error::success();
}

/// --offload-emit=device-link: the output is only what the link would add.
Error LinkPlanner::planDeviceObject(ArrayRef<std::string> Parts) {
  for (const FatObject &Object : Inputs.Found.FatObjects)
    if (Object.NvccModules.empty())
      return createStringError(
          "'" + Object.name() +
          "' is not in nvcc's format, so its device link cannot be a step of "
          "its own; recompile it with offload-nvcc -dc, or have " +
          P.Line.Program + " link the program");
  // What follows is a linker's command.
  Driver.clear();
  Host.Command = {Host.Command.front(), "-r", "-o", Output};
  append_range(Host.Command, Parts);
  addHostCommand();
  return Error::success();
}

/// What nvlink makes of inputs that have no relocatable device code.
std::vector<LinkedImage> LinkPlanner::planEmptyImages() {
  std::vector<LinkedImage> Images;
  for (const std::string &Arch : P.Line.Archs) {
    std::string Cubin = file(Arch + ".cubin");
    Job Nvlink{{.Kind = JobKind::DeviceLink,
                .Unit = Output,
                .Arch = Arch,
                .Inputs = Link.Inputs,
                .Outputs = {Cubin}},
               {.Args = {cudaTool(P.Installed.cuda(), "nvlink"), "-arch", Arch,
                         "-o", Argument::output("", Cubin)}}};
    for (const std::string &Input : Link.Inputs)
      Nvlink.Args.push_back(Argument::input("", Input));
    P.add(std::move(Nvlink));
    Images.push_back({DeviceTarget::native(object::OFK_Cuda, Arch), Cubin});
  }
  return Images;
}

/// The output is the linked device code, for a program to load by itself.
Error LinkPlanner::planBareImage(std::vector<LinkedImage> Images,
                                 const std::string &Verified) {
  if (Images.empty())
    Images = planEmptyImages();
  LinkedImage Made = Images.back();
  if (P.Line.Emits == Product::LinkedFatBinary) {
    Made = {.Path = file("cuda.fatbin")};
    planFatBinary(P, Output, forFatBinary(Images, {}), Made.Path);
  } else if (P.Line.Emits == Product::LinkedPtx) {
    Made.Path = wholeAssemblyFile(StringRef(Made.Path).rsplit('.').first);
    if (!P.Jobs.producer(Made.Path))
      return createStringError("no input was compiled with -dlto, so the link "
                               "makes no PTX");
  }
  Job Copy =
      stepJob(JobKind::Package, Output, ConcatenateStep{Output, {Made.Path}});
  Copy.Inputs.push_back(Verified);
  P.add(std::move(Copy));
  return Error::success();
}

/// --emit-static-lib: the inputs are severed into one object, and that is
/// archived.
Error LinkPlanner::planArchive() {
  std::string Severed = file(sys::path::stem(Output) + ".o");
  Strings Query = {"--target=" + Link.Target.Triple, "-r", "-o", Severed};
  for (const llvm::opt::Arg *Option :
       P.Line.Args.filtered(opt::OPT_fuse_ld_EQ, opt::OPT_ld_path_EQ,
                            opt::OPT_B, opt::OPT_flto_EQ))
    append_range(Query, P.Line.words(*Option));
  append_range(Query, Link.Inputs);
  for (const llvm::opt::Arg *Option :
       P.Line.Args.filtered(opt::OPT_L, opt::OPT_l))
    append_range(Query, P.Line.words(*Option));
  Expected<Commands> Answer = P.ask(Query);
  if (!Answer)
    return Answer.takeError();
  LinkPlanner Partial(P, Answer->back());
  Partial.Severs = true;
  if (Error E = Partial.run())
    return E;

  erase_if(Host.Command, [&](const std::string &Arg) {
    return is_contained(Link.Inputs, Arg);
  });
  Host.Command.push_back(Severed);
  Link.Inputs = {Severed};
  addHostCommand();
  return Error::success();
}

/// nvlink takes all of an archive's device code, and what registers that makes
/// the host linker take those members too.
Error LinkPlanner::takeWholeArchives() {
  Strings Words;
  for (const FatObject &Object : Inputs.Found.FatObjects)
    if (Object.isOptional() && !is_contained(Words, Object.Path) &&
        (!Object.NvccModules.empty() || P.Line.stopsAtDeviceLink()))
      Words.push_back(Object.Path);
  if (Words.empty())
    return Error::success();
  Words.insert(Words.begin(), "--whole-archive");
  Words.emplace_back("--no-whole-archive");
  Host.Command.insert(std::prev(startOfInputs(Host.Command)), Words.begin(),
                      Words.end());
  return LinkInputs::survey(P, Host).moveInto(Inputs);
}

/// The inputs decide which SDKs are used, whose folders may hold more inputs.
Error LinkPlanner::surveyInputs() {
  if (Error E = Severs ? dropSharedLibraries(Host) : Error::success())
    return E;
  if (Error E = LinkInputs::survey(P, Host).moveInto(Inputs))
    return E;
  if (Inputs.Line.Relocatable && !Severs)
    return Error::success();
  // The request has named the toolkit's libraries.
  if (!Driver.empty()) {
    if (Error E = takeWholeArchives())
      return E;
    return checkRecordedSdks(P, Inputs);
  }
  preferRecordedSdks(P, Inputs);
  if (addSdkFolders(P, Host, Inputs.Line))
    if (Error E = LinkInputs::survey(P, Host).moveInto(Inputs))
      return E;
  addRuntimeLibraries(P, Host, Inputs.Line);
  return checkRecordedSdks(P, Inputs);
}

Error LinkPlanner::run() {
  Link.Unit = Output;
  unwrap();
  if (Link.Target.traits().LinksWithLld)
    if (Error E = checkNoEntryPoint(Host.Command))
      return E;
  planAmdgpuObjects(P, Host);
  if (Error E = surveyInputs())
    return E;
  P.Offloads |= !P.Runtimes.empty() || Inputs.hasNvccCode();

  planStubNames();
  bool Gathers = Inputs.Line.Relocatable && !Severs;
  if ((!Inputs.Found.FatObjects.empty() && !Gathers) ||
      P.Line.stopsAtDeviceLink())
    return Link.Kind == JobKind::Archive ? planArchive() : planOffloadLink();

  if (Link.Kind != JobKind::HostLink || Gathers) {
    addHostCommand();
    return Error::success();
  }
  if (Inputs.Found.HasLooseTable)
    keepEntries();
  addHostCommand(stepCommand(ExplainStep{.HostLink = Host.Command}));
  // The linker may find objects that we did not.
  if (Driver.empty())
    P.FinalCheck = tableCheck(Inputs.Line.Output).command();
  else
    P.add(tableCheck(Output));
  return Error::success();
}

Error planLink(Planner &P, ClangCommand Link) {
  return LinkPlanner(P, std::move(Link)).run();
}

Error planLink(Planner &P, const RequestedLink &Link,
               ArrayRef<std::string> Objects) {
  Expected<ClangCommand> Linker = linkerCommandFor(P, Link, Objects);
  if (!Linker)
    return Linker.takeError();
  if (Link.LinksDeviceCode)
    return LinkPlanner(P, std::move(*Linker), Link.Driver).run();
  Linker->Work.Unit = Link.Output;
  P.add(toJob(throughDriver(std::move(*Linker), Link.Driver)));
  return Error::success();
}

} // namespace offload
