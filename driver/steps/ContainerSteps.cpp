// The steps that put several files into one, or take them out.

#include "bundler/ClangBundle.h"
#include "bundler/OffloadPackage.h"
#include "driver/steps/StepArgs.h"
#include "wrapper/HostObject.h"
#include "llvm/BinaryFormat/Magic.h"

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
  if (Args.has("comment"))
    return Args.write(writeTextBundle(Entries, Args.last("comment")));
  for (const BundleEntry &Entry : Entries)
    if (Entry.isHost() &&
        is_contained({file_magic::elf_relocatable, file_magic::coff_object},
                     identify_magic(Entry.Bytes)))
      return Args.write(bundleIntoObject(Entry.Bytes, Entries));

  std::optional<int> Alignment, Level;
  if (Error E = Args.number("align").moveInto(Alignment))
    return E;
  if (Error E = Args.number("level").moveInto(Level))
    return E;
  std::string Bundle = writeBundle(Entries, std::max(Alignment.value_or(1), 1));
  if (Args.has("compress"))
    return Args.write(compressBundle(Bundle, Level));
  return Args.write(std::move(Bundle));
}

/// A file that is no bundle is all host code, and a missing entry is empty.
static Error unbundle(StringRef Bytes, const StepArgs &Args) {
  if (isCompressedBundle(Bytes)) {
    Expected<std::string> Bundle = decompressBundle(Bytes);
    return Bundle ? unbundle(*Bundle, Args) : Bundle.takeError();
  }
  Expected<std::vector<BundleEntry>> Entries =
      Bytes.starts_with(BundleMagic)
          ? readBundle(Bytes)
          : readTextBundle(Bytes, Args.last("comment"));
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

Error unbundleStep(const StepArgs &Args) {
  FileBytes Files;
  Expected<StringRef> Bytes = Files.read(Args.last("input"));
  return Bytes ? unbundle(*Bytes, Args) : Bytes.takeError();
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
