#include "driver/plan/CompileDetails.h"
#include "driver/graph/TemporaryPaths.h"
#include "support/files/PathText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

namespace {
enum class Stage : uint8_t { FrontEnd, Backend, Part, Preamble, SharedParse };
} // namespace

static constexpr StringLiteral AbsolutePathsFlag =
    "-fdiagnostics-absolute-paths";
static constexpr StringLiteral ArchListFlag = "-D__CUDA_ARCH_LIST__=";

/// Whether \p Arg, which follows \p Flag, can make a difference to \p Which.
static bool affectsStage(Stage Which, StringRef Flag, StringRef Arg) {
  // A pass never prints to a terminal, so it has no colours by default.
  if (Flag == "-o" || Flag == "-dependency-file" ||
      Arg == "-fno-color-diagnostics")
    return false;
  auto IsPartOf = [&](ArrayRef<StringRef> Options) {
    return is_contained(Options, Flag) || is_contained(Options, Arg);
  };
  switch (Which) {
  case Stage::FrontEnd:
    return !Arg.starts_with(ArchListFlag);
  case Stage::Backend:
    return !Arg.starts_with("-cuid=") &&
           (!Arg.starts_with(ArchListFlag) || Flag == "-mllvm") &&
           !IsPartOf({"-D", "-U", "-I", "-MT", "-include", "-isystem"});
  case Stage::Part:
    return affectsStage(Stage::Backend, Flag, Arg) &&
           !Arg.starts_with("-object-file-name=") &&
           !is_contained({"-main-file-name", "-dumpdir"}, Flag);
  case Stage::Preamble:
    // PausedCompile::adopt sets each of these.
    return !Arg.starts_with("-cuid=") &&
           !Arg.starts_with("-object-file-name=") &&
           !Arg.starts_with("-fembed-offload-object=") &&
           !is_contained({"-MT", "-main-file-name", "-dumpdir",
                          "-fcuda-include-gpubinary",
                          "-fopenmp-host-ir-file-path"},
                         Flag);
  case Stage::SharedParse:
    return !(Arg.starts_with("-D__CUDA_ARCH_") &&
             Arg.contains("SPECIFIC__=")) &&
           !IsPartOf(
               {"-target-cpu", "-target-feature", "-mlink-builtin-bitcode"});
  }
  llvm_unreachable("unknown stage");
}

static Strings argumentsFor(Stage Which, ArrayRef<std::string> Command,
                            StringRef Workspace) {
  // The source comes last.
  if (Which == Stage::Preamble || Which == Stage::Part)
    Command = Command.drop_back();
  Strings Args;
  for (auto [Flag, Arg] : zip(Command, Command.drop_front()))
    if (affectsStage(Which, Flag, Arg))
      Args.push_back(portable(Workspace, Arg));
    // Without one, names are made in another way.
    else if (Which == Stage::Preamble && Arg.starts_with("-cuid=") &&
             Arg != "-cuid=")
      Args.emplace_back("-cuid=");
  return Args;
}

Strings argumentsToShare(const ClangCommand &Pass) {
  return argumentsFor(Stage::SharedParse, Pass.Command, "");
}

/// -ffile-prefix-map becomes all of these.
static constexpr StringLiteral MapFlags[] = {
    "-fmacro-prefix-map=", "-fdebug-prefix-map=", "-fcoverage-prefix-map="};
static constexpr StringLiteral HereFlags[] = {"-fdebug-compilation-dir=",
                                              "-fcoverage-compilation-dir="};
/// Their values reach the output only as names that those maps apply to.
static constexpr StringLiteral PathFlags[] = {"-I",
                                              "-isystem",
                                              "-iquote",
                                              "-idirafter",
                                              "-include",
                                              "-imacros",
                                              "-internal-isystem",
                                              "-internal-externc-isystem",
                                              "-mlink-builtin-bitcode",
                                              "-dumpdir",
                                              "-MT"};

static bool startsWithAny(StringRef Text, ArrayRef<StringLiteral> Starts) {
  return any_of(Starts,
                [&](StringRef Start) { return Text.starts_with(Start); });
}

/// The outermost folders that are mapped. Empty unless each is in every map.
static Strings rootsIn(ArrayRef<std::string> Args) {
  Strings Mapped, Roots;
  for (StringRef Arg : Args)
    if (StringRef Old = Arg.split('=').second.split('=').first;
        startsWithAny(Arg, MapFlags) && Old.starts_with("/") &&
        !is_contained(Mapped, Old))
      Mapped.emplace_back(Old);
  for (const std::string &Old : Mapped) {
    if (any_of(Mapped, [&](const std::string &Outer) {
          return Outer != Old && Old.starts_with(Outer);
        }))
      continue;
    for (StringRef Flag : MapFlags)
      if (none_of(Args, [&](StringRef Arg) {
            return Arg.starts_with((Flag + Old + "=").str());
          }))
        return {};
    if (StringRef(Old).contains('\\'))
      return {};
    Roots.push_back(Old);
  }
  return Roots;
}

/// Where the path in an argument starts, if it has one that the maps apply to.
static size_t pathIn(ArrayRef<std::string> Args, size_t Index) {
  StringRef Arg = Args[Index];
  if (startsWithAny(Arg, MapFlags) || startsWithAny(Arg, HereFlags) ||
      Arg.starts_with("-object-file-name="))
    return Arg.find('=') + 1;
  bool IsSource = Index >= 2 && Args[Index - 2] == "-x";
  return IsSource || (Index && is_contained(PathFlags, Args[Index - 1]))
             ? 0
             : StringRef::npos;
}

/// The root that an argument's path is in, and how it is spelt there.
static std::optional<std::pair<size_t, std::string>>
rootOf(ArrayRef<std::string> Args, size_t Index, ArrayRef<std::string> Roots) {
  for (auto [Number, Root] : enumerate(Roots)) {
    std::string Spelt =
        Index && Args[Index - 1] == "-MT" ? quoteForMake(Root) : Root;
    if (StringRef(Args[Index]).substr(pathIn(Args, Index)).starts_with(Spelt))
      return std::pair(Number, Spelt);
  }
  return std::nullopt;
}

/// Whether the output depends on where \p Roots are, in spite of the maps.
static bool isTiedTo(ArrayRef<std::string> Roots, ArrayRef<std::string> Args) {
  // Without an ID, Clang names a module in nvcc's format by a hash of its path.
  bool IsTied =
      is_contained(Args, "-MV") || is_contained(Args, AbsolutePathsFlag) ||
      (is_contained(Args, "-fgpu-rdc") &&
       is_contained(Args, "-fcuda-include-gpubinary") &&
       none_of(Args, [](StringRef Arg) { return Arg.starts_with("-cuid="); }));
  for (size_t Index = 0; Index < Args.size(); ++Index)
    IsTied |= !rootOf(Args, Index, Roots) && any_of(Roots, [&](StringRef Root) {
      return pathIn(Args, Index) == StringRef::npos
                 ? StringRef(Args[Index]).contains(Root)
                 : namesAny(Args[Index], Root.str());
    });
  return IsTied;
}

/// \p Args as they would be in any checkout.
static Strings inAnyCheckout(ArrayRef<std::string> Args,
                             const CompileDetails &Details, bool UsesID) {
  Strings Generic;
  for (auto [Index, Arg] : enumerate(Args)) {
    if ((!Details.RecordsCurrentFolder && startsWithAny(Arg, HereFlags)) ||
        (!UsesID && Arg.starts_with("-cuid=")))
      continue;
    Generic.push_back(Arg);
    if (auto Root = rootOf(Args, Index, Details.Roots))
      Generic.back().replace(pathIn(Args, Index), Root->second.size(),
                             "<root " + utostr(Root->first) + ">");
    if (Arg == AbsolutePathsFlag)
      Generic.push_back(currentFolder());
  }
  return Generic;
}

/// Build systems put the source's folder, and its namesake in the build tree,
/// before the folders of the libraries that it uses.
static Strings takeOwnFolders(Strings &Args, StringRef Source) {
  StringRef Name = sys::path::filename(sys::path::parent_path(Source));
  Strings Own;
  auto At = find(Args, "-I");
  while (Args.end() - At > 1 && *At == "-I" && !Name.empty() &&
         !is_contained(Args, "-v")) {
    StringRef Folder = StringRef(At[1]).rtrim('/');
    if (sys::path::filename(Folder) != Name)
      break;
    Own.emplace_back(Folder);
    At = Args.erase(At, At + 2);
  }
  return Own;
}

CompileDetails describeCompile(const ClangCommand &Pass, StringRef Workspace) {
  CompileDetails Details;
  for (StringRef Arg : Pass.Command) {
    bool IsDebug = Arg.starts_with("-debug-info-kind=");
    Details.RecordsCurrentFolder |= IsDebug || Arg == "-fcoverage-mapping";
    Details.RecordsSourceFolder |= IsDebug || Arg.starts_with("-Rpass");
    if (Arg.starts_with(ArchListFlag))
      Details.ArchList += Arg;
  }
  if (const std::string *Processor = Pass.valueOf("-target-cpu"))
    Details.Processor = *Processor;

  Strings Args = argumentsFor(Stage::FrontEnd, Pass.Command, Workspace);
  if (Strings Roots = rootsIn(Args); !isTiedTo(Roots, Args))
    Details.Roots = std::move(Roots);
  // The ID is a hash of the source's path. Finished CUDA code does not use it.
  const std::string *Language = Pass.valueOf("-x");
  bool UsesID = Pass.has("-fgpu-rdc") || !Language || *Language != "cuda";
  Details.ReadsIR = Language && *Language == "ir";
  Details.KeyArguments = inAnyCheckout(Args, Details, UsesID);
  Details.BackendOptions = digestOfFields(inAnyCheckout(
      argumentsFor(Stage::Backend, Pass.Command, Workspace), Details, UsesID));
  Details.MaySplit = Pass.has(SplitFlag);
  if (Details.MaySplit) {
    Strings ForParts = argumentsFor(Stage::Part, Pass.Command, Workspace);
    // A part that needs more than the common processor says so itself.
    if (StringRef Common =
            Pass.Work.Target.rules()->commonProcessor(Details.Processor);
        !Common.empty())
      replace(ForParts, Details.Processor, Common.str());
    Details.PartOptions =
        digestOfFields(inAnyCheckout(ForParts, Details, UsesID));
  }
  Strings Shared = argumentsFor(Stage::Preamble, Pass.Command, Workspace);
  Details.PreambleOptions = digestOfFields(Shared);
  Details.OwnFolders = takeOwnFolders(Shared, Pass.Command.back());
  Details.CommonOptions = digestOfFields(Shared);
  return Details;
}

} // namespace offload
