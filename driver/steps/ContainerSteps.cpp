// The steps that put several files into one, or take them out.

#include "bundler/ClangBundle.h"
#include "bundler/OffloadPackage.h"
#include "driver/steps/StepArgs.h"
#include "driver/steps/Steps.h"
#include "wrapper/inputs/CompilationIDs.h"
#include "wrapper/output/BundleForms.h"

using namespace llvm;

namespace offload {

Error packageStep(const StepArgs &Args) {
  FileBytes Files;
  auto Images = Args.images(Files);
  return Images ? Args.write(writePackage(*Images)) : Images.takeError();
}

Error bundleStep(const StepArgs &Args) {
  FileBytes Files;
  std::vector<BundleEntry> Entries;
  for (StringRef Spec : Args.all("entry")) {
    auto [ID, Path] = Spec.split(',');
    Expected<StringRef> Bytes = Files.read(Path);
    if (!Bytes)
      return Bytes.takeError();
    Entries.push_back({ID.str(), *Bytes});
  }
  if (Args.has("take-host-id")) {
    initializeTargets();
    if (Error E = giveDeviceHostID(Entries, Files))
      return E;
  }
  BundleForm Form{.Comment = Args.last("comment"),
                  .IsCompressed = Args.has("compress") && !Args.has("comment")};
  std::optional<int> Alignment;
  if (Error E = Args.number("align").moveInto(Alignment))
    return E;
  if (Error E = Args.number("level").moveInto(Form.Level))
    return E;
  if (Args.has("version")) {
    std::string Version = Args.last("version");
    if (Version != "2" && Version != "3")
      return createStringError("COMPRESSED_BUNDLE_FORMAT_VERSION is '" +
                               Version + "'; the versions are 2 and 3");
    Form.Version = Version == "2" ? 2 : 3;
  }
  if (Args.has("unloadable-on"))
    printWarnings(
        {"HIP " + Args.last("unloadable-on") +
         " cannot load a compressed bundle; run the program with ROCm 6.2 or "
         "later, or build it without --offload-compress"});
  Form.Alignment = std::max(Alignment.value_or(1), 1);
  return Args.write(writeAnyBundle(Entries, Form));
}

/// A file that is no bundle is all host code, and a missing entry is empty.
Error unbundleStep(const StepArgs &Args) {
  FileBytes Files;
  StringRef Bytes;
  if (Error E = Files.read(Args.last("input")).moveInto(Bytes))
    return E;
  auto Entries = readAnyBundle(Bytes, Args.last("comment"), Files);
  if (!Entries)
    return createFileError(Args.last("input"), Entries.takeError());
  for (StringRef Spec : Args.all("entry")) {
    auto [ID, Path] = Spec.split(',');
    StringRef Found = Entries->empty() && ID.starts_with("host-") ? Bytes : "";
    for (const BundleEntry &Entry : *Entries)
      if (normalizeBundleID(Entry.ID) == ID)
        Found = Entry.Bytes;
    if (Error E = writeFile(Path, Found))
      return E;
  }
  return Error::success();
}

Error concatenateStep(const StepArgs &Args) {
  FileBytes Files;
  std::string Joined;
  for (const std::string &Path : Args.all("input")) {
    Expected<StringRef> Bytes = Files.read(Path);
    if (!Bytes)
      return Bytes.takeError();
    Joined += *Bytes;
  }
  return Args.write(std::move(Joined));
}

} // namespace offload
