// Clang's default -cuid is a hash of every argument, so that adding an
// architecture changes the code of the others. A compiler cache leaves -o and
// -MF out of its key, and would hand out an object with another's ID. Ours
// covers only what says which code is compiled.

#include "driver/frontend/repairs/UniqueNames.h"
#include "driver/plan/Planner.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace offload {

/// The passes for one object may run as separate commands, which must agree.
static bool leavesCodeAlone(const llvm::opt::Arg &Option) {
  // A command may have thousands of sources, and each looks at all of them.
  if (Option.getOption().getID() == opt::OPT_INPUT)
    return true;
  return any_of(
      std::array{opt::OPT__DASH_DASH, opt::OPT_o, opt::OPT_M_Group,
                 opt::OPT_Action_Group, opt::OPT_emit_llvm, opt::OPT_v,
                 opt::OPT_save_temps_EQ, opt::OPT_offload_arch_EQ,
                 opt::OPT_no_offload_arch_EQ, opt::OPT_offload_device_only,
                 opt::OPT_offload_host_only, opt::OPT_offload_host_device,
                 opt::OPT_ffile_prefix_map_EQ, opt::OPT__serialize_diags,
                 opt::OPT_fcolor_diagnostics, opt::OPT_fno_color_diagnostics,
                 opt::OPT_fdiagnostics_color_EQ},
      [&](opt::ID ID) { return Option.getOption().matches(ID); });
}

/// -I. means other headers in another folder.
static bool namesHeaders(const llvm::opt::Arg &Option) {
  return any_of(std::array{opt::OPT_I, opt::OPT_isystem, opt::OPT_iquote,
                           opt::OPT_idirafter, opt::OPT_include,
                           opt::OPT_imacros},
                [&](opt::ID ID) { return Option.getOption().matches(ID); });
}

/// The \p Facts as any checkout would have them. Says whether that changed any.
static bool applyPrefixMaps(const CommandLine &Line, Strings &Facts) {
  // The facts have real paths, and $PWD need not be one.
  std::vector<std::pair<std::string, std::string>> Maps;
  SmallString<128> Path;
  for (StringRef Map :
       Line.Args.getAllArgValues(opt::OPT_ffile_prefix_map_EQ)) {
    auto [Old, New] = Map.split('=');
    if (Old.starts_with("/") && !sys::fs::real_path(Old, Path))
      Maps.emplace_back((Path + (Old.ends_with("/") ? "/" : "")).str(), New);
    Maps.emplace_back(Old, New);
  }
  bool Changed = false;
  for (std::string &Fact : Facts) {
    for (const auto &[Old, New] : reverse(Maps)) {
      if (size_t At = Fact.find(Old); At != std::string::npos) {
        Fact.replace(At, Old.size(), New);
        Changed = true;
        break;
      }
    }
  }
  return Changed;
}

static std::string hashOf(ArrayRef<std::string> Facts) {
  return utohexstr(xxh3_64bits(join(Facts, StringRef("\0", 1))),
                   /*LowerCase=*/true);
}

static std::string idOf(const CommandLine &Line, StringRef Source,
                        bool IsRelocatable) {
  SmallString<128> Path;
  bool IsFile =
      sys::fs::is_regular_file(Source) && !sys::fs::real_path(Source, Path);
  Strings Facts = {IsFile ? Path.str().str() : Source.str()};
  // The link renames equal relocatable objects. Finished HIP objects keep a
  // symbol with their ID, and would collide.
  if (!IsRelocatable)
    Facts.emplace_back(Line.Args.getLastArgValue(opt::OPT_o));
  for (const llvm::opt::Arg *Option : Line.ForClang) {
    if (leavesCodeAlone(*Option))
      continue;
    if (namesHeaders(*Option) && !sys::fs::real_path(Option->getValue(), Path))
      append_values(Facts, Option->getSpelling().str(), Path.str().str());
    else
      append_range(Facts, Line.words(*Option));
  }
  for (StringRef Name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    if (std::optional<std::string> Folders = sys::Process::GetEnv(Name))
      for (StringRef Folder : split(*Folders, ':'))
        if (!sys::fs::real_path(Folder.empty() ? "." : Folder, Path))
          Facts.push_back(Path.str().str());
  // The name of a pipe says as little as a mapped path.
  bool IsAmbiguous = applyPrefixMaps(Line, Facts) || !IsFile;
  return (IsAmbiguous ? MappedIDPrefix.str() : "") + hashOf(Facts);
}

/// Clang gives OpenMP no ID, and names its kernels by their file alone.
static void assignOpenMPID(const CommandLine &Line, StringRef Source,
                           Commands &Passes) {
  if (Line.Args.getLastArgValue(opt::OPT_fuse_cuid_EQ) == "none")
    return;
  Strings Definitions;
  for (const llvm::opt::Arg *Option :
       Line.Args.filtered(opt::OPT_D, opt::OPT_U))
    append_values(Definitions, Option->getSpelling().str(), Option->getValue());
  applyPrefixMaps(Line, Definitions);
  std::string ID = Line.Args.getLastArgValue(opt::OPT_cuid_EQ).str();
  if (ID.empty())
    ID = idOf(Line, Source, /*IsRelocatable=*/true);
  // The device passes take their names from the host's code.
  for (ClangCommand &Pass : Passes) {
    const std::string *Language = Pass.valueOf("-x");
    if (Pass.Work.Kind == JobKind::Compile && Language && *Language != "ir" &&
        !Pass.valuesJoinedTo("--offload-targets=").empty() &&
        Pass.valuesJoinedTo("-cuid=").empty())
      Pass.Command.insert(
          std::next(find(Pass.Command, "-cc1")),
          ("-cuid=" + ID + DefinitionsInID + hashOf(Definitions)).str());
  }
}

/// Whether \p Each joins relocatable host and device code in the manner of
/// Clang's older driver.
static bool bundlesObject(const ClangCommand &Each) {
  return Each.Work.Kind == JobKind::Bundle &&
         (Each.has("-type=o") || Each.has("-type=bc"));
}

bool bundleTakesHostID(ArrayRef<ClangCommand> Passes) {
  return any_of(Passes, [](const ClangCommand &Pass) {
    return !Pass.valuesJoinedTo(("-cuid=" + BundledIDPrefix).str()).empty();
  });
}

void assignCompilationID(const CommandLine &Line, StringRef Source,
                         Commands &Passes) {
  // Sources that come through a pipe have only their outputs to tell them
  // apart, and Clang's ID covers those.
  if (!Line.Args.hasArg(opt::OPT_cuid_EQ, opt::OPT_fuse_cuid_EQ) &&
      sys::fs::is_regular_file(Source)) {
    std::string ID = idOf(Line, Source, Line.relocatable());
    if (ID.starts_with(MappedIDPrefix) && Line.relocatable() &&
        any_of(Passes, bundlesObject) &&
        !Line.Args.hasArg(opt::OPT_offload_device_only))
      ID.replace(0, MappedIDPrefix.size(), BundledIDPrefix);
    setCompilationID(Passes, ID);
  }
  if (Line.offloadsOpenMP())
    assignOpenMPID(Line, Source, Passes);
}

void setCompilationID(Commands &Passes, StringRef ID) {
  for (ClangCommand &Pass : Passes)
    for (std::string &Arg : Pass.Command)
      if (Arg.starts_with("-cuid="))
        Arg = ("-cuid=" + ID).str();
}

} // namespace offload
