// Clang's default -cuid is a hash of every argument, so that adding an
// architecture changes the code of the others. A compiler cache leaves -o and
// -MF out of its key, and would hand out an object with another's ID. Ours
// covers only what says which code is compiled.

#include "driver/plan/Planner.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace offload {

/// The passes for one object may run as separate commands, which must agree.
static bool leavesCodeAlone(const llvm::opt::Arg &Option) {
  return any_of(
      std::array{opt::OPT_INPUT, opt::OPT__DASH_DASH, opt::OPT_o,
                 opt::OPT_M_Group, opt::OPT_Action_Group, opt::OPT_emit_llvm,
                 opt::OPT_v, opt::OPT_save_temps_EQ, opt::OPT_offload_arch_EQ,
                 opt::OPT_no_offload_arch_EQ, opt::OPT_offload_device_only,
                 opt::OPT_offload_host_only, opt::OPT_offload_host_device,
                 opt::OPT_ffile_prefix_map_EQ, opt::OPT__serialize_diags,
                 opt::OPT_fcolor_diagnostics, opt::OPT_fno_color_diagnostics,
                 opt::OPT_fdiagnostics_color_EQ},
      [&](opt::ID ID) { return Option.getOption().matches(ID); });
}

void assignCompilationID(const CommandLine &Line, StringRef Source,
                         Commands &Passes) {
  // Sources that come through a pipe have only their outputs to tell them
  // apart.
  SmallString<128> Path;
  if (Line.Args.hasArg(opt::OPT_cuid_EQ, opt::OPT_fuse_cuid_EQ) ||
      !sys::fs::is_regular_file(Source) || sys::fs::real_path(Source, Path))
    return;
  Strings Facts = {Path.str().str()};
  // The link renames equal relocatable objects. Finished HIP objects keep a
  // symbol with their ID, and would collide.
  if (!Line.relocatable())
    Facts.emplace_back(Line.Args.getLastArgValue(opt::OPT_o));
  for (const llvm::opt::Arg *Option : Line.Args) {
    if (Line.isOurs(*Option) || leavesCodeAlone(*Option))
      continue;
    // -I. means other headers in another folder.
    if (Option->getOption().matches(opt::OPT_I) &&
        !sys::fs::real_path(Option->getValue(), Path))
      Facts.push_back(Path.str().str());
    else
      append_range(Facts, Line.words(*Option));
  }

  // The paths above are real ones, and $PWD need not be.
  std::vector<std::pair<std::string, std::string>> Maps;
  for (StringRef Map :
       Line.Args.getAllArgValues(opt::OPT_ffile_prefix_map_EQ)) {
    auto [Old, New] = Map.split('=');
    if (Old.starts_with("/") && !sys::fs::real_path(Old, Path))
      Maps.emplace_back((Path + (Old.ends_with("/") ? "/" : "")).str(), New);
    Maps.emplace_back(Old, New);
  }
  for (std::string &Fact : Facts) {
    for (const auto &[Old, New] : reverse(Maps)) {
      if (size_t At = Fact.find(Old); At != std::string::npos) {
        Fact.replace(At, Old.size(), New);
        break;
      }
    }
  }
  setCompilationID(Passes,
                   utohexstr(xxh3_64bits(join(Facts, StringRef("\0", 1))),
                             /*LowerCase=*/true));
}

void setCompilationID(Commands &Passes, StringRef ID) {
  for (ClangCommand &Pass : Passes)
    for (std::string &Arg : Pass.Work.Command)
      if (Arg.starts_with("-cuid="))
        Arg = ("-cuid=" + ID).str();
}

} // namespace offload
