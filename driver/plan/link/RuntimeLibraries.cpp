#include "driver/plan/link/RuntimeLibraries.h"
#include "driver/toolchain/Installation.h"
#include "runtime-glue/Runtime.h"

using namespace llvm;

namespace offload {

static std::string libraryDir(Planner &P, OffloadKind Kind) {
  if (Kind == object::OFK_Cuda)
    return P.Installed.cuda().LibraryDir;
  if (Kind == object::OFK_HIP)
    return P.Installed.rocm().LibraryDir;
  return sys::fs::exists(LlvmLibraryDir + "/libomptarget.so")
             ? LlvmLibraryDir.str()
             : "";
}

static StringRef howToInstall(OffloadKind Kind) {
  if (Kind == object::OFK_OpenMP)
    return "cannot find libomptarget; install it (on Debian, "
           "liboffload-22-dev)";
  return Kind == object::OFK_Cuda ? CudaNotFound : HipNotFound;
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

void addRuntimeLibraries(Planner &P, ClangCommand &Link,
                         const LinkLine &Inputs) {
  const llvm::opt::ArgList &Args = P.Line.Args;
  // Just before the C library, ours can still call it, and follow the user's.
  auto LibC = find(reverse(Link.Command), "-lc");
  if (LibC == Link.Command.rend() || Inputs.Relocatable ||
      Args.hasArg(opt::OPT_nostdlib, opt::OPT_nodefaultlibs))
    return;

  Strings Folders, Libraries;
  for (OffloadKind Kind : P.Runtimes) {
    const Runtime *Needed = runtimeFor(Kind);
    if (!Needed || (Kind == object::OFK_HIP && Args.hasArg(opt::OPT_no_hip_rt)))
      continue;
    // The user may have defined its functions in some other way, so a missing
    // runtime is not yet an error.
    std::string Folder = libraryDir(P, Kind);
    bool Named = Inputs.names(Needed->Library);
    if (Folder.empty() && !Named)
      Link.Work.Hint = howToInstall(Kind);
    if (Folder.empty() || namesAnotherCopy(Inputs, Needed->Library, Folder))
      continue;

    Folders.push_back("-L" + Folder);
    if (!Inputs.Static && !loaderSearches(Folder) &&
        Args.hasFlag(opt::OPT_frtlib_add_rpath, opt::OPT_fno_rtlib_add_rpath,
                     true))
      append_values(Folders, "-rpath", Folder);
    if (Named)
      continue;
    if (Kind == object::OFK_Cuda && Inputs.Static)
      append_values(Libraries, "-lcudart_static", "-ldl", "-lrt", "-lpthread");
    else
      Libraries.push_back(("-l" + Needed->Library).str());
    if (Kind == object::OFK_OpenMP && !Inputs.names("omp"))
      Libraries.emplace_back("-lomp");
  }

  if (!Libraries.empty()) {
    append_values(Folders, "--push-state", "--as-needed");
    append_range(Folders, Libraries);
    Folders.emplace_back("--pop-state");
  }
  Link.Command.insert(LibC.base() - 1, Folders.begin(), Folders.end());
}

} // namespace offload
