// The steps that put several files into one, or take them out.

#include "bundler/ClangBundle.h"
#include "bundler/OffloadPackage.h"
#include "driver/steps/Steps.h"
#include "support/Targets.h"
#include "support/files/Archives.h"
#include "wrapper/inputs/CompilationIDs.h"
#include "wrapper/output/BundleForms.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offload {

Expected<std::vector<DeviceImage>> readImages(const ImageFiles &Files,
                                              FileBytes &Memory) {
  std::vector<DeviceImage> Images;
  for (const auto &[Target, Path] : Files)
    if (Error E = Memory.read(Path).moveInto(Images.emplace_back(Target).Bytes))
      return E;
  return Images;
}

Error writeOutput(StringRef Path, Expected<std::string> Bytes) {
  return Bytes ? writeFile(Path, *Bytes) : Bytes.takeError();
}

Error runStep(const PackageStep &Step) {
  FileBytes Files;
  auto Images = readImages(Step.Images, Files);
  if (!Images)
    return Images.takeError();
  for (DeviceImage &Each : *Images)
    Each.WantsPtx = is_contained(Step.WantsPtx, Each.Target.Arch);
  return writeOutput(Step.Output, writePackage(*Images));
}

Error runStep(const GroupStep &Step, const JobServices &Services) {
  FileBytes Files;
  auto Images = readImages(Step.Inputs, Files);
  if (!Images)
    return Images.takeError();
  Attempt<GroupedAssembly> Grouped =
      Images->front().Target.rules()->groupKernels(
          map_to_vector(*Images, std::mem_fn(&DeviceImage::Bytes)));
  if (!Grouped) {
    if (StringRef Why = Grouped.declined().Why; !Why.empty())
      Services.note("groups: kept whole: " + Why);
    return writeFile(Step.Output, KernelGroups().stub());
  }
  for (auto [Input, Pieces] : zip(Step.Inputs, Grouped->Pieces)) {
    std::vector<ArchiveMember> Members;
    for (StringRef Text : Pieces)
      Members.push_back({.Name = utostr(Members.size()), .Bytes = Text});
    if (Error E = writeArchive(Input.Path + GroupStep::Suffix.str(), Members))
      return E;
  }
  return writeFile(Step.Output, Grouped->Groups.stub());
}

static Expected<BundleForm> formOf(const BundleStep &Step) {
  BundleForm Form{.Comment = Step.Comment, .IsCompressed = Step.Compresses};
  Form.Alignment = std::max(Step.Alignment.value_or(1), 1);
  if (!Step.Level.empty() && !to_integer(Step.Level, Form.Level.emplace(), 10))
    return createStringError(
        "--offload-compression-level takes a number, not '" + Step.Level + "'");
  if (Step.Version.empty())
    return Form;
  if (Step.Version != "2" && Step.Version != "3")
    return createStringError("COMPRESSED_BUNDLE_FORMAT_VERSION is '" +
                             Step.Version + "'; the versions are 2 and 3");
  Form.Version = Step.Version == "2" ? 2 : 3;
  return Form;
}

Error runStep(const BundleStep &Step) {
  FileBytes Files;
  std::vector<BundleEntry> Entries;
  for (const auto &[ID, Path] : Step.Entries)
    if (Error E = Files.read(Path).moveInto(Entries.emplace_back(ID).Bytes))
      return E;
  if (Step.TakesHostID) {
    initializeTargets();
    if (Error E = giveDeviceHostID(Entries, Files))
      return E;
  }
  Expected<BundleForm> Form = formOf(Step);
  if (!Form)
    return Form.takeError();
  if (!Step.UnloadableOn.empty())
    printWarnings(
        {"HIP " + Step.UnloadableOn +
         " cannot load a compressed bundle; run the program with ROCm 6.2 or "
         "later, or build it without --offload-compress"});
  return writeOutput(Step.Output, writeAnyBundle(Entries, *Form));
}

/// A file that is no bundle is all host code, and a missing entry is empty.
Error runStep(const UnbundleStep &Step) {
  FileBytes Files;
  StringRef Bytes;
  if (Error E = Files.read(Step.Input).moveInto(Bytes))
    return E;
  auto Entries = readAnyBundle(Bytes, Step.Comment, Files);
  if (!Entries)
    return createFileError(Step.Input, Entries.takeError());
  for (const auto &[ID, Path] : Step.Entries) {
    StringRef Found = Entries->empty() && ID.starts_with("host-") ? Bytes : "";
    for (const BundleEntry &Entry : *Entries)
      if (normalizeBundleID(Entry.ID) == ID)
        Found = Entry.Bytes;
    if (Error E = writeFile(Path, Found))
      return E;
  }
  return Error::success();
}

Error runStep(const ConcatenateStep &Step) {
  FileBytes Files;
  std::string Joined;
  for (const std::string &Path : Step.Inputs) {
    Expected<StringRef> Bytes = Files.read(Path);
    if (!Bytes)
      return Bytes.takeError();
    Joined += *Bytes;
  }
  return writeFile(Step.Output, Joined);
}

} // namespace offload
