#include "driver/exec/Staging.h"
#include "driver/graph/TemporaryPaths.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <set>
#include <unistd.h>

using namespace llvm;

namespace offload {

/// Whether \p Path leads to a pipe or to our own standard output, as
/// /dev/stdout does. A job has another one, and would replace such a link.
static bool isStream(const std::string &Path) {
  sys::fs::file_status File, Own;
  return !sys::fs::status(Path, File) &&
         (File.type() == sys::fs::file_type::fifo_file ||
          (sys::fs::is_symlink_file(Path) &&
           any_of(std::array{STDOUT_FILENO, STDERR_FILENO}, [&](int Ours) {
             return !sys::fs::status(Ours, Own) &&
                    sys::fs::equivalent(File, Own);
           })));
}

std::string Staging::stagedPath(StringRef Output) const {
  StringRef Name = sys::path::filename(Output);
  if (Streams.contains(Output))
    return (Plan.Workspace + "/streams/" + Name).str();
  return (Output.drop_back(Name.size()) + stagingFolder(Plan.Workspace) + Name)
      .str();
}

void Staging::stage(const std::string &Output, ArrayRef<JobID> Users) {
  std::string Path = stagedPath(Output);
  std::vector<JobID> Changed;
  for (JobID ID : Users) {
    Job Work = Plan.job(ID);
    bool Reads = is_contained(Work.Inputs, Output) ||
                 is_contained(Work.LateInputs, Output);
    // A join names the passes' outputs only so as to come after them.
    if ((Work.Kind == JobKind::Join && !is_contained(Work.Outputs, Output)) ||
        Work.Kind == JobKind::Run)
      continue;
    if ((Reads && (Work.Kind != JobKind::Verify || Changed.empty())) ||
        Work.Unit != Plan.nodes()[Users.front()].Unit ||
        Work.RecordsOutputPath || !Work.redirect(Output, Path))
      return;
    Changed.push_back(ID);
  }
  StringRef Folder = sys::path::parent_path(Path);
  if (!Folders.contains(Folder) &&
      sys::fs::create_directory(Folder, /*IgnoreExisting=*/false,
                                sys::fs::owner_all))
    return;
  Folders.insert(Folder);
  for (JobID ID : Changed)
    Staged[ID].push_back(Output);
}

Staging::Staging(const Graph &Plan) : Plan(Plan) {
  if (Plan.Workspace.empty())
    return;
  MapVector<StringRef, std::vector<JobID>> Users;
  for (auto [ID, Each] : enumerate(Plan.nodes()))
    for (const std::string &Path :
         concat<const std::string>(Each.Inputs, Each.LateInputs, Each.Outputs))
      if (!isInWorkspace(Plan.Workspace, Path))
        if (std::vector<JobID> &IDs = Users[Path]; !is_contained(IDs, ID))
          IDs.push_back(ID);
  for (const auto &[Path, IDs] : Users)
    if (Plan.producer(Path) &&
        (canBeReplaced(Path) ||
         (isStream(Path.str()) && Streams.insert(Path).second)))
      stage(Path.str(), IDs);
}

Staging::~Staging() {
  for (StringRef Folder : Folders.keys())
    std::ignore = sys::fs::remove_directories(Folder);
}

Job Staging::redirected(JobID ID) const {
  Job Work = Plan.job(ID);
  if (!redirects(ID))
    return Work;
  for (const std::string &Output : Staged.at(ID)) {
    Work.redirect(Output, stagedPath(Output));
    replace(Work.Outputs, Output, stagedPath(Output));
  }
  return Work;
}

Error Staging::publish(ArrayRef<JobID> Finished) const {
  // The dependency file is made last, and goes first.
  for (JobID ID : reverse(Finished)) {
    if (!redirects(ID))
      continue;
    for (const std::string &To : Staged.at(ID))
      if (std::string From = stagedPath(To);
          Plan.producer(To) == ID && sys::fs::exists(From))
        if (std::error_code Code = Streams.contains(To)
                                       ? sys::fs::copy_file(From, To)
                                       : sys::fs::rename(From, To))
          return createFileError(To, Code);
  }
  return Error::success();
}

void removeOutputs(const Graph &Plan, function_ref<bool(JobID)> IsUnfinished) {
  // An output can be one of the user's inputs too, as in -r k.o -o k.o.
  StringSet<> Written;
  std::set<sys::fs::UniqueID> UsersInputs;
  for (const JobOutline &Each : Plan.nodes()) {
    for (const std::string &Path : Each.Inputs)
      if (sys::fs::UniqueID ID;
          !Written.contains(Path) && !sys::fs::getUniqueID(Path, ID))
        UsersInputs.insert(ID);
    Written.insert_range(Each.Outputs);
  }
  for (auto [ID, Each] : enumerate(Plan.nodes())) {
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
