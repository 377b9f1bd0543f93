#include "driver/plan/link/RuntimeLibraries.h"
#include "driver/toolchain/Installation.h"
#include "driver/toolchain/sdks/Search.h"
#include "runtime-glue/Runtime.h"
#include "llvm/BinaryFormat/Magic.h"

using namespace llvm;

namespace offload {

static std::string libraryDir(Planner &P, OffloadKind Kind) {
  if (Kind != object::OFK_OpenMP)
    return P.Installed.of(Kind).LibraryDir;
  return firstHolding(llvmLibraryDir(), "libomptarget.so");
}

static std::string howToInstall(Planner &P, OffloadKind Kind) {
  if (Kind == object::OFK_OpenMP)
    return "cannot find libomptarget; install it (on Debian, "
           "liboffload-22-dev)";
  const Sdk &Used = P.Installed.of(Kind);
  if (!Used.Problem.empty())
    return Used.Problem;
  const Runtime &Needed = *runtimeFor(Kind);
  return ("there is no lib" + Needed.Library + ".so for this host in " +
          Needed.Name + " " + Used.describe())
      .str();
}

static bool loaderSearches(StringRef Folder) {
  Folder.consume_front("/usr");
  return Folder == "/lib" || Folder == "/lib64" ||
         (Folder.starts_with("/lib/") && Folder.ends_with("-linux-gnu"));
}

/// Whether the user's own copy of the runtime comes before that in \p Folder.
static bool namesAnotherCopy(const LinkLine &Inputs, StringRef Library,
                             StringRef Folder) {
  return any_of(Inputs.Files, [&](const LinkFile &File) {
    StringRef Parent = sys::path::parent_path(File.Path);
    return sys::path::filename(File.Path).starts_with(
               ("lib" + Library).str()) &&
           !sys::fs::equivalent(Parent.empty() ? "." : Parent, Folder);
  });
}

static bool wantsRuntime(const Planner &P, const LinkLine &Inputs,
                         OffloadKind Kind) {
  const llvm::opt::ArgList &Args = P.Line.Args;
  return runtimeFor(Kind) && !Inputs.Relocatable &&
         !Args.hasArg(opt::OPT_nostdlib, opt::OPT_nodefaultlibs) &&
         (Kind != object::OFK_HIP || !Args.hasArg(opt::OPT_no_hip_rt));
}

bool suppliesRuntime(Planner &P, const LinkLine &Inputs, OffloadKind Kind) {
  if (!wantsRuntime(P, Inputs, Kind))
    return false;
  std::string Folder = libraryDir(P, Kind);
  return !Folder.empty() &&
         !namesAnotherCopy(Inputs, runtimeFor(Kind)->Library, Folder);
}

/// Just before the C library, ours can still call it, and follow the user's.
static Strings::iterator placeOfLibC(Strings &Command) {
  auto LibC = find(reverse(Command), "-lc");
  return LibC == Command.rend() ? Command.end() : LibC.base() - 1;
}

bool addSdkFolders(Planner &P, ClangCommand &Link, const LinkLine &Inputs) {
  Strings Folders;
  for (OffloadKind Kind : P.Runtimes) {
    if (!wantsRuntime(P, Inputs, Kind))
      continue;
    Folders.push_back(libraryDir(P, Kind));
    if (Kind == object::OFK_Cuda && !P.Installed.cuda().MathDir.empty())
      Folders.push_back(P.Installed.cuda().MathDir + "/lib64");
  }
  Strings &Command = Link.Command;
  Strings Users = P.Line.Args.getAllArgValues(opt::OPT_L);
  for (const std::string &Folder : Folders) {
    if (Folder.empty() || placeOfLibC(Command) == Command.end())
      continue;
    // Clang's folders follow the user's -L, but not those of -Wl and
    // LIBRARY_PATH, so ours come early only if the system has a rival.
    auto Rival =
        std::find_if(Command.begin(), placeOfLibC(Command), [&](StringRef Arg) {
          SmallString<128> Real;
          return Arg.consume_front("-L") && !is_contained(Users, Arg) &&
                 !loaderSearches(Folder) && !sys::fs::real_path(Arg, Real) &&
                 loaderSearches(Real) &&
                 any_of(runtimes(), [&](const Runtime &Each) {
                   std::string File = ("/lib" + Each.Library + ".so").str();
                   return sys::fs::exists(Real + File) &&
                          sys::fs::exists(Folder + File);
                 });
        });
    Command.insert(Rival, "-L" + Folder);
  }
  std::optional<LinkLine> Now =
      Folders.empty()
          ? std::nullopt
          : expectedToOptional(LinkLine::parse(ArrayRef(Command).drop_front()));
  return Now && !std::ranges::equal(Now->Files, Inputs.Files, {},
                                    &LinkFile::Path, &LinkFile::Path);
}

/// conda's HIP runtime needs the newer C++ library that is beside it, which the
/// program will load from there in any case.
static void useCxxLibraryIn(const std::string &Folder, const Planner &P,
                            Strings &Command) {
  std::string Library = Folder + "/libstdc++.so.6";
  if (!P.Line.Args.hasArg(opt::OPT_static_libstdcxx) &&
      sys::fs::exists(Library))
    std::ranges::replace(Command, "-lstdc++", Library);
}

static bool findsByName(const Strings &Command, StringRef Library,
                        const Twine &Path) {
  Strings Args = ArrayRef(Command).drop_front().vec();
  Args.push_back(("-l" + Library).str());
  std::optional<LinkLine> Line = expectedToOptional(LinkLine::parse(Args));
  return Line && !Line->Files.empty() &&
         sys::fs::equivalent(Line->Files.back().Path, Path);
}

void addRuntimeLibraries(Planner &P, ClangCommand &Link,
                         const LinkLine &Inputs) {
  if (placeOfLibC(Link.Command) == Link.Command.end())
    return;
  Strings Added, Libraries;
  for (OffloadKind Kind : P.Runtimes) {
    if (!wantsRuntime(P, Inputs, Kind))
      continue;
    // The user may have defined its functions in some other way, so a missing
    // runtime is not yet an error.
    StringRef Library = runtimeFor(Kind)->Library;
    std::string Folder = libraryDir(P, Kind);
    bool Named = Inputs.names(Library);
    if (Folder.empty() && !Named)
      Link.Work.Hints.push_back({.Advice = howToInstall(P, Kind)});
    if (!suppliesRuntime(P, Inputs, Kind))
      continue;

    if (!Inputs.Static && !loaderSearches(Folder) &&
        P.Line.Args.hasFlag(opt::OPT_frtlib_add_rpath,
                            opt::OPT_fno_rtlib_add_rpath, true)) {
      append_values(Added, "-rpath", Folder);
      if (Kind == object::OFK_HIP)
        useCxxLibraryIn(Folder, P, Link.Command);
    }
    // HIP's runtime needs libraries of the system, which a sysroot such as
    // conda's hides from the linker.
    if (Kind == object::OFK_HIP && !Link.valuesJoinedTo("--sysroot=").empty())
      Link.Command.insert(Link.Command.begin() + 1, "--allow-shlib-undefined");
    if (Named)
      continue;
    // CMake learns of it only from -l, but a -L may lead to another version.
    std::string Stem = (Folder + "/lib" + Library).str();
    if (Kind == object::OFK_Cuda && Inputs.Static)
      append_values(Libraries, Stem + "_static.a", "-ldl", "-lrt", "-lpthread");
    else if (Kind != object::OFK_OpenMP && !Inputs.Static &&
             !findsByName(Link.Command, Library, Stem + ".so"))
      Libraries.push_back(Stem + ".so");
    else
      Libraries.push_back(("-l" + Library).str());
    if (Kind == object::OFK_OpenMP && !Inputs.names("omp"))
      Libraries.emplace_back("-lomp");
  }

  if (!Libraries.empty()) {
    append_values(Added, "--push-state", "--as-needed");
    append_range(Added, Libraries);
    Added.emplace_back("--pop-state");
  }
  Link.Command.insert(placeOfLibC(Link.Command), Added.begin(), Added.end());
}

Error dropSharedLibraries(ClangCommand &Link) {
  Expected<LinkLine> Line =
      LinkLine::parse(ArrayRef(Link.Command).drop_front());
  if (!Line || !Line->Relocatable)
    return Line.takeError();
  erase_if(Link.Command, [&](StringRef Arg) {
    if (file_magic Magic; !Arg.starts_with("-") && Arg.contains(".so") &&
                          Arg != Link.Command.front() && Arg != Line->Output)
      return !identify_magic(Arg, Magic) &&
             Magic == file_magic::elf_shared_object;
    // mpicxx adds MPI to every link, and a second copy would not be
    // initialized.
    return Arg.starts_with("-l") &&
           (is_contained(Line->Missing, Arg) || Arg.starts_with("-lmpi")) &&
           !firstHolding(Line->SearchPaths,
                         ("lib" + Arg.drop_front(2) + ".so").str())
                .empty();
  });
  return Error::success();
}

} // namespace offload
