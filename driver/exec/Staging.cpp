#include "driver/exec/Staging.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace offload {

static std::string folderName(const Graph &Plan) {
  return ("." + sys::path::filename(Plan.Workspace).ltrim('.') + ".out/").str();
}

std::string unstaged(const Graph &Plan, StringRef Text) {
  return Plan.Workspace.empty() ? Text.str()
                                : join(split(Text, folderName(Plan)), "");
}

/// Whether a rename would do to \p Path what writing it does.
static bool canBeReplaced(const std::string &Path) {
  sys::fs::file_status File;
  if (std::error_code Code = sys::fs::status(Path, File, /*Follow=*/false))
    return Path != "-" && Code == std::errc::no_such_file_or_directory;
  return sys::fs::is_regular_file(File) && sys::fs::can_write(Path);
}

/// Whether the path of a job's output may end up in a file.
static bool recordsOutputPath(const Job &Work, StringRef Workspace) {
  auto HasOption = [&](ArrayRef<StringRef> Names) {
    return any_of(Work.Command, [&](StringRef Arg) {
      return Arg.starts_with("-") && any_of(Names, [&](StringRef Name) {
               return Arg.ltrim('-').starts_with(Name);
             });
    });
  };
  if (Work.Kind == JobKind::Compile)
    return Work.Arch.empty() || HasOption({"emit-pch", "emit-module",
                                           "emit-reduced", "emit-header"});
  if (Work.Kind != JobKind::HostLink && Work.Kind != JobKind::DeviceLink)
    return false;
  // The user's response file may hold any of the options below.
  if (any_of(Work.Command, [&](StringRef Arg) {
        return Arg.consume_front("@") && !Arg.starts_with(Workspace);
      }))
    return true;
  // Linkers for other formats than ELF always record it. Without a soname, it
  // names the base version.
  return (Work.Kind == JobKind::HostLink && !HasOption({"eh-frame-hdr"})) ||
         HasOption({"Map", "dependency-file", "save-temps", "separate-debug",
                    "plugin-opt=save-temps", "repro", "incremental"}) ||
         (HasOption({"version-script", "default-symver", "script", "T"}) &&
          !HasOption({"soname"}));
}

/// Returns whether the command names \p Output in a way that we know.
static bool redirect(Job &Work, const std::string &Output,
                     const std::string &To) {
  bool Found = false;
  for (auto [Flag, Arg] : zip(Work.Command, drop_begin(Work.Command))) {
    if ((Arg == Output &&
         is_contained({"-o", "--output-file", "--create", "rcsD"}, Flag)) ||
        Arg == "--output=" + Output || Arg == "--linked=" + Output) {
      Arg.replace(Arg.size() - Output.size(), Output.size(), To);
      Found = true;
    }
  }
  replace(Work.Outputs, Output, To);
  return Found;
}

void Staging::stage(const std::string &Output, ArrayRef<JobID> Users) {
  StringRef Name = sys::path::filename(Output);
  std::string Folder =
      StringRef(Output).drop_back(Name.size()).str() + folderName(Plan);
  std::map<JobID, Job> Changed;
  for (JobID ID : Users) {
    Job Work = redirected(ID);
    bool Reads = is_contained(Work.Inputs, Output) ||
                 is_contained(Work.LateInputs, Output);
    // A join names the passes' outputs only so as to come after them.
    if (Work.Kind == JobKind::Join && !is_contained(Work.Outputs, Output))
      continue;
    if ((Reads && (Work.Kind != JobKind::Verify || Changed.empty())) ||
        Work.Unit != Plan.jobs()[Users.front()].Unit ||
        recordsOutputPath(Work, Plan.Workspace) ||
        !redirect(Work, Output, Folder + Name.str()))
      return;
    Changed[ID] = std::move(Work);
  }
  if (!Folders.contains(Folder) &&
      sys::fs::create_directory(Folder, /*IgnoreExisting=*/false,
                                sys::fs::owner_all))
    return;
  Folders.insert(Folder);
  for (auto &[ID, Work] : Changed)
    Redirected[ID] = std::move(Work);
}

Staging::Staging(const Graph &Plan) : Plan(Plan) {
  if (Plan.Workspace.empty())
    return;
  MapVector<StringRef, std::vector<JobID>> Users;
  for (auto [ID, Each] : enumerate(Plan.jobs()))
    for (const std::string &Path :
         concat<const std::string>(Each.Inputs, Each.LateInputs, Each.Outputs))
      if (!Path.starts_with(Plan.Workspace + "/"))
        if (std::vector<JobID> &IDs = Users[Path]; !is_contained(IDs, ID))
          IDs.push_back(ID);
  for (const auto &[Path, IDs] : Users)
    if (Plan.producer(Path) && canBeReplaced(Path.str()))
      stage(Path.str(), IDs);
}

Staging::~Staging() {
  for (StringRef Folder : Folders.keys())
    std::ignore = sys::fs::remove_directories(Folder);
}

const Job &Staging::redirected(JobID ID) const {
  auto At = Redirected.find(ID);
  return At == Redirected.end() ? Plan.jobs()[ID] : At->second;
}

Error Staging::publish(ArrayRef<JobID> Finished) const {
  // The dependency file is made last, and goes first.
  for (JobID ID : reverse(Finished))
    for (auto [From, To] : zip(redirected(ID).Outputs, Plan.jobs()[ID].Outputs))
      if (From != To && Plan.producer(To) == &Plan.jobs()[ID] &&
          sys::fs::exists(From))
        if (std::error_code Code = sys::fs::rename(From, To))
          return createFileError(To, Code);
  return Error::success();
}

void removeOutputs(const Graph &Plan, function_ref<bool(JobID)> IsUnfinished) {
  // An output can be one of the user's inputs too, as in -r k.o -o k.o.
  StringSet<> Written;
  std::set<sys::fs::UniqueID> UsersInputs;
  for (const Job &Each : Plan.jobs()) {
    for (const std::string &Path : Each.Inputs)
      if (sys::fs::UniqueID ID;
          !Written.contains(Path) && !sys::fs::getUniqueID(Path, ID))
        UsersInputs.insert(ID);
    Written.insert_range(Each.Outputs);
  }
  for (auto [ID, Each] : enumerate(Plan.jobs())) {
    for (const std::string &Path : Each.Outputs) {
      sys::fs::file_status File;
      if (IsUnfinished(ID) && Path != "-" &&
          !sys::fs::status(Path, File, /*Follow=*/false) &&
          sys::fs::is_regular_file(File) &&
          !UsersInputs.contains(File.getUniqueID()))
        std::ignore = sys::fs::remove(Path);
    }
  }
}

} // namespace offload
