#include "driver/reuse/CommandRecorder.h"
#include "driver/cache/Identity.h"
#include "driver/cache/Settings.h"
#include "driver/exec/report/Diagnostics.h"
#include "driver/graph/TemporaryPaths.h"
#include "support/process/Program.h"
#include <set>

using namespace llvm;

namespace offload {

static uint64_t printedByUs() { return outs().tell() + errs().tell(); }

/// The loader has done its asking before this program started.
static void probeLibraries() {
  for (const char *Name : {"LD_LIBRARY_PATH", "LD_PRELOAD"})
    ProbeLog::notice(Probe::Variable, Name);
  ProbeLog::notice(Probe::Status, ownPath().c_str());
  for (const std::string &Path : loadedLibraries())
    ProbeLog::notice(Probe::Status, Path.c_str());
}

CommandRecorder::CommandRecorder(ArrayRef<std::string> Command)
    : Key(CommandRecord::keyOf(ownPath(), Command)), Printed(printedByUs()) {
  std::optional<Store> Cache =
      expectedToOptional(usersStore()).value_or(std::nullopt);
  Planning.emplace(Strings{Cache ? Cache->Folder : ""});
  probeLibraries();
  ownIdentity();
}

bool CommandRecorder::endPlanning() {
  std::optional<std::vector<Probe>> Probes =
      Planning ? Planning->take() : std::nullopt;
  Planning.reset();
  if (Probes)
    Record.Facts.Probes = std::move(*Probes);
  return IsComplete = Probes && Printed == printedByUs();
}

bool CommandRecorder::addPremises(const FinishedJob &Job) {
  const auto &[Work, Result] = Job;
  for (const EncodedPremises &Each : Result.Premises) {
    std::optional<Premises> Facts = decode<Premises>(Each.Bytes);
    if (!Facts)
      return false;
    Record.Facts.Files.add(Facts->Files);
    append_range(OfTools, Facts->Probes);
  }
  if (!Result.Premises.empty() || Work.Parent)
    return true;
  // These steps read nothing but their inputs.
  return Work.program() == ownPath() &&
         is_contained({JobKind::Group, JobKind::Join, JobKind::Package},
                      Work.Kind) &&
         all_of(Work.Inputs,
                [&](const std::string &Path) { return Made.contains(Path); });
}

void CommandRecorder::add(ArrayRef<FinishedJob> Unit, StringRef Workspace) {
  std::vector<PassOutput> Passes;
  for (const FinishedJob &Each : Unit) {
    IsComplete =
        IsComplete && Each.Work.SideOutputs.empty() && addPremises(Each);
    Passes.push_back({Each.Work.Arch, Each.Result.Err});
    Record.Out += Each.Result.Out;
    if (Each.Work.Kind == JobKind::Compile)
      Sources.insert(Each.Work.Unit);
    // The dependency file is made last, and goes first.
    for (const std::string &Path : Each.Work.Outputs)
      if (Made.insert(Path).second && !isInWorkspace(Workspace, Path))
        Record.Outputs.insert(Record.Outputs.begin(), {Path});
  }
  Record.Err += mergeDiagnostics(Passes);
}

void CommandRecorder::keep(const Store &Cache) {
  if (!IsComplete || Record.Outputs.empty() ||
      !Record.Facts.Files.WhyUncacheable.empty())
    return;
  for (auto &[Path, Bytes] : Record.Outputs) {
    FileBytes Memory;
    if (!canBeReplaced(Path) || errorToBool(Memory.read(Path).moveInto(Bytes)))
      return;
  }
  // A hit looks at the outputs for itself. Planning asks whether each source is
  // there, and the passes have gone on to read it.
  std::vector<Probe> &Probes = Record.Facts.Probes;
  erase_if(Probes, [&](const Probe &Each) {
    return (Each.Of != Probe::Variable && Made.contains(Each.Name)) ||
           (Each.Of == Probe::Status && Sources.contains(Each.Name) &&
            Record.Facts.Files.hasRead(Each.Name));
  });
  std::set<std::string> Seen;
  copy_if(OfTools, std::back_inserter(Probes),
          [&](const Probe &Each) { return Seen.insert(encode(Each)).second; });
  if (all_of(Probes, std::mem_fn(&Probe::IsSettled)))
    Cache.put(Key, Record);
}

} // namespace offload
