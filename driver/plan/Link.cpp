// Plans a link: select, link each device image, bundle, wrap, link the host,
// and sever.

#include "driver/plan/Conditions.h"
#include "driver/plan/FatBinary.h"
#include "driver/plan/RuntimeLibraries.h"
#include "driver/toolchain/VendorTools.h"
#include "runtime-glue/Runtime.h"
#include "wrapper/DeviceInputs.h"
#include "wrapper/TargetChoice.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace offload {
namespace {

class LinkPlanner {
public:
  LinkPlanner(Planner &P, ClangCommand Command)
      : P(P), Host(std::move(Command)), Link(Host.Work),
        Output(Link.Outputs.empty() ? "a.out" : Link.Outputs.front()) {}

  Error run();

private:
  void unwrap();
  Error scan();
  Error scanPlannedInput(const LinkFile &File, const Job &Producer);
  Error planArchive();
  Expected<std::vector<LinkedImage>> planDeviceLinks();
  void planWrap(ArrayRef<LinkedImage> Images);
  void keepEntries();
  void planSever();
  Strings hostLibraries() const;

  std::string file(const Twine &Name) {
    return P.Files.intermediate(Output, Name);
  }

  Planner &P;
  ClangCommand Host;
  Job &Link;
  std::string Output;
  /// Whether -r is to finish the device code, and not just gather it.
  bool Severs = false;
  LinkLine Inputs;
  ScannedInputs Found;
  std::vector<DeviceTarget> BitcodeTargets;
  std::string ExtraObjects;
};

} // namespace

/// Takes the host linker's command out of clang-linker-wrapper's.
void LinkPlanner::unwrap() {
  const llvm::opt::ArgList &Args = P.Line.Args;
  Severs |= Args.hasArg(opt::OPT_offload_link, opt::OPT_hip_link);
  if (!Host.runs("clang-linker-wrapper"))
    return;
  Severs = P.Offloads = true;
  Strings &Command = Link.Command;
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

/// An input that this command has yet to make.
Error LinkPlanner::scanPlannedInput(const LinkFile &File, const Job &Producer) {
  StringRef Source = Producer.Unit;
  if (auto Planned = P.Code.find(Source); Planned != P.Code.end()) {
    const PlannedCode &Code = Planned->second;
    Carrier &Object =
        Found.Carriers.emplace_back(Carrier{.Path = File.Path,
                                            .Lazy = File.Lazy,
                                            .HasEntries = Code.MayHaveEntries});
    for (const DeviceTarget &Target : Code.Targets) {
      Object.Code.Images.push_back({Target});
      P.Runtimes.insert(Target.Kind);
      if (Code.HasBitcode)
        BitcodeTargets.push_back(Target);
    }
    return Error::success();
  }
  // The select step would find this code, but no job would be there to link it.
  if (!is_contained({".s", ".ll"}, sys::path::extension(Source)))
    return Error::success();
  if (expectedToOptional(Found.Memory.read(Source))
          .value_or("")
          .contains(PackageSection))
    return createStringError("'" + Source +
                             "' holds relocatable device code; " +
                             "compile it with -c, and link the object");
  return Error::success();
}

Error LinkPlanner::scan() {
  if (Error E =
          LinkLine::parse(ArrayRef(Link.Command).drop_front()).moveInto(Inputs))
    return E;
  std::vector<LinkFile> Existing;
  for (const LinkFile &File : Inputs.Files) {
    const Job *Producer = P.Jobs.producer(File.Path);
    if (!Producer)
      Existing.push_back(File);
    else if (Producer->Unit.ends_with(".bc")) // It keeps what its source has.
      Existing.push_back({Producer->Unit, File.Lazy});
  }
  if (Error E = scanInputs(Existing).moveInto(Found))
    return E;
  P.Runtimes.insert(Found.Runtimes.begin(), Found.Runtimes.end());
  if (Found.HasForeignCudaCode)
    Link.Hint =
        "relocatable CUDA code from nvcc or --no-offload-new-driver needs its "
        "own nvlink step; or recompile it with offload-clang -fgpu-rdc";
  // Host code can call a runtime without having any device code.
  if (P.Line.Args.hasArg(opt::OPT_hip_link))
    P.Runtimes.insert(object::OFK_HIP);
  for (StringRef Arch : P.Line.Archs)
    if (!P.Line.offloadsOpenMP() &&
        (Arch.starts_with("sm_") || Arch.starts_with("gfx")))
      P.Runtimes.insert(Arch.starts_with("sm_") ? object::OFK_Cuda
                                                : object::OFK_HIP);
  for (const Carrier &Object : Found.Carriers)
    for (const DeviceImage &Image : Object.Code.Images)
      if (Image.isBitcode())
        BitcodeTargets.push_back(Image.Target);

  for (const LinkFile &File : Inputs.Files)
    if (const Job *Producer = P.Jobs.producer(File.Path))
      if (Error E = scanPlannedInput(File, *Producer))
        return E;
  for (const Carrier &Object : Found.Carriers)
    for (const DeviceImage &Image : Object.Code.Images)
      if (!runtimeFor(Image.Target.Kind))
        return createStringError(
            "'" + Object.name() + "' holds device code of a kind that is not " +
            "supported: " + object::getOffloadKindName(Image.Target.Kind));
  return Error::success();
}

Strings LinkPlanner::hostLibraries() const {
  Strings Args;
  for (const std::string &Folder : Inputs.SearchPaths)
    Args.push_back("-L" + Folder);
  for (const auto &[Path, Lazy] : Inputs.Files) {
    StringRef Name = sys::path::filename(Path);
    if ((Name.ends_with(".a") || Name.contains(".so")) &&
        !Name.starts_with("libclang_rt.") && !is_contained(Args, Path))
      Args.push_back(Path);
  }
  return Args;
}

Expected<std::vector<LinkedImage>> LinkPlanner::planDeviceLinks() {
  std::vector<const Carrier *> Carriers;
  for (const Carrier &Object : Found.Carriers)
    Carriers.push_back(&Object);
  Job Select = stepJob(JobKind::Select, "select", Output, "");
  Select.Inputs = Link.Inputs;
  Select.Command.push_back("--scratch=" + file("host"));
  if (any_of(Carriers, [](const Carrier *Object) { return Object->Lazy; })) {
    ExtraObjects = file("host.rsp");
    Select.Command.push_back("--host-list=" + ExtraObjects);
    Select.Outputs.push_back(ExtraObjects);
  }
  for (const std::string &Arch : P.Line.Archs)
    Select.Command.push_back("--arch=" + Arch);

  std::vector<DeviceLinkRequest> Requests;
  for (const auto &[Target, Certain] :
       possibleTargets(Carriers, P.Line.Archs)) {
    std::string Name = Target.Kind == object::OFK_OpenMP && !Target.isGeneric()
                           ? Target.Triple + "-" + Target.Arch
                           : Target.label().str();
    std::string Stem =
        file(object::getOffloadKindName(Target.Kind) + "-" + Name);
    Select.Command.push_back("--target=" + Target.str() + "," + Stem);
    Select.Outputs.push_back(linkerListFile(Stem));
    Requests.push_back({.Unit = Output,
                        .Target = Target,
                        .Stem = Stem,
                        .Optional = !Certain,
                        .HasBitcode = any_of(BitcodeTargets,
                                             [&](const DeviceTarget &Bitcode) {
                                               return Bitcode.serves(Target);
                                             }),
                        .HostLibraries = hostLibraries()});
  }
  Select.Command.emplace_back("--");
  append_range(Select.Command, Link.Command);
  P.Jobs.add(std::move(Select));

  std::vector<LinkedImage> Images;
  for (const DeviceLinkRequest &Request : Requests)
    if (Error E = planDeviceLink(P, Request).moveInto(Images.emplace_back()))
      return E;
  return Images;
}

void LinkPlanner::planWrap(ArrayRef<LinkedImage> Images) {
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
    planFatBinary(P, Output, Ours, Fat.Path);
    Wrapped.push_back(Fat);
  }

  Strings Objects = {file("wrapper.o")};
  Job Wrap = stepJob(JobKind::Wrap, "wrap", Output, Objects.front());
  Wrap.Command.push_back("--host=" + Host.Target.Triple);
  if (Inputs.Relocatable)
    Wrap.Command.emplace_back("--relocatable");
  for (const auto &[Target, Path, Conditions] : Wrapped) {
    addConditions(Wrap, Conditions);
    addImage(Wrap, Target, Path);
  }
  P.Jobs.add(applyConditions(std::move(Wrap), /*Always=*/true));

  Link.Inputs.push_back(Objects.front());
  if (!ExtraObjects.empty())
    Objects.push_back("@" + ExtraObjects);
  Link.Command.insert(objectSlot(Link.Command), Objects.begin(), Objects.end());
}

/// Nothing refers to an entry but the table's bounds. Under --gc-sections that
/// is enough for every linker except lld, and GNU ld when told otherwise.
void LinkPlanner::keepEntries() {
  SmallString<128> Linker;
  std::ignore = sys::fs::real_path(Link.Command[0], Linker);
  if (Triple(Host.Target.Triple).isOSBinFormatELF() &&
      (sys::path::filename(Linker).contains("lld") ||
       any_of(Link.Command, [](StringRef Arg) {
         return Arg == "start-stop-gc" || Arg == "-zstart-stop-gc";
       })))
    append_values(Link.Command, "-z", "nostart-stop-gc");
}

void LinkPlanner::planSever() {
  std::string Linked = file("unsevered.o");
  for (auto At = Link.Command.begin(); At + 1 != Link.Command.end(); ++At)
    if (*At == "-o")
      At[1] = Linked;
  Link.Outputs = {Linked};
  P.Jobs.add(Link);

  Job Sever = stepJob(JobKind::Sever, "sever", Output, Output);
  Sever.Command.push_back("--input=" + Linked);
  Sever.Inputs = {Linked};
  P.Jobs.add(std::move(Sever));
}

/// --emit-static-lib: the inputs are severed into one object, and that is
/// archived.
Error LinkPlanner::planArchive() {
  std::string Severed = file(sys::path::stem(Output) + ".o");
  Strings Query = {"--target=" + Host.Target.Triple, "-r", "-o", Severed};
  for (const llvm::opt::Arg *Option :
       P.Line.Args.filtered(opt::OPT_fuse_ld_EQ, opt::OPT_ld_path_EQ,
                            opt::OPT_B, opt::OPT_flto_EQ))
    append_range(Query, P.Line.words(*Option));
  append_range(Query, Link.Inputs);
  Expected<Commands> Answer = P.ask(Query);
  if (!Answer)
    return Answer.takeError();
  LinkPlanner Partial(P, Answer->back());
  Partial.Severs = true;
  if (Error E = Partial.run())
    return E;

  erase_if(Link.Command, [&](const std::string &Arg) {
    return is_contained(Link.Inputs, Arg);
  });
  Link.Command.push_back(Severed);
  Link.Inputs = {Severed};
  P.Jobs.add(Link);
  return Error::success();
}

Error LinkPlanner::run() {
  Link.Unit = Output;
  unwrap();
  if (Host.Target.isAMDGPU())
    if (Error E = checkNoEntryPoint(Link.Command))
      return E;
  planAmdgpuObjects(P, Host);
  if (Error E = scan())
    return E;
  addRuntimeLibraries(P, Link, Inputs);
  P.Offloads |= !P.Runtimes.empty();

  if (Found.Carriers.empty() || (Inputs.Relocatable && !Severs)) {
    P.Jobs.add(Link);
    return Error::success();
  }
  if (Link.Kind == JobKind::Archive)
    return planArchive();
  if (P.Line.Args.hasFlag(opt::OPT_fopenmp_target_jit,
                          opt::OPT_fno_openmp_target_jit, false))
    return createStringError("-fopenmp-target-jit is not supported");

  Expected<std::vector<LinkedImage>> Images = planDeviceLinks();
  if (!Images)
    return Images.takeError();
  planWrap(*Images);
  keepEntries();
  if (Inputs.Relocatable)
    planSever();
  else
    P.Jobs.add(Link);
  return Error::success();
}

Error planLink(Planner &P, ClangCommand Link) {
  return LinkPlanner(P, std::move(Link)).run();
}

} // namespace offload
