#include "driver/frontend/InterfaceCheck.h"
#include "bundler/ClangBundle.h"
#include "bundler/CudaFatBinary.h"
#include "bundler/ImageInterface.h"
#include "bundler/OffloadPackage.h"
#include "runtime-glue/EntryTable.h"
#include "wrapper/inspect/Containers.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offload {

static std::string listed(ArrayRef<uint64_t> Sizes) {
  return Sizes.empty()
             ? "no"
             : join(
                   map_range(Sizes, [](uint64_t Each) { return utostr(Each); }),
                   ", ");
}

/// The start of the text, or empty if the image has what the host expects.
static std::string compare(const Registered &Entry,
                           const ImageInterface &Image) {
  const auto &Sizes = Entry.IsKernel ? Image.Kernels : Image.Variables;
  auto Found = Sizes.find(Entry.Name + ManagedSuffix.str());
  if (Found == Sizes.end())
    Found = Sizes.find(Entry.Name);
  if (Found == Sizes.end())
    return "is missing from the device code for";
  const std::vector<uint64_t> &Theirs = Found->second;
  if (Theirs == Entry.Sizes || (Entry.MayGrow && Theirs > Entry.Sizes) ||
      (!Entry.IsKernel && Image.PadsVariables))
    return "";
  return (Entry.IsKernel ? "has parameters of " : "has ") +
         listed(Entry.Sizes) + " bytes on the host, but of " + listed(Theirs) +
         " on";
}

static void merge(ImageInterface &Into, const ImageInterface &More) {
  for (const auto &[Name, Sizes] : More.Kernels)
    Into.Kernels[Name] = Sizes;
  for (const auto &[Name, Sizes] : More.Variables)
    Into.Variables[Name] = Sizes;
  Into.PadsVariables |= More.PadsVariables;
}

Expected<std::vector<Disagreement>> findDisagreements(const HostInterface &Host,
                                                      StringRef Embedded) {
  // The groups of a source's kernels make one image for each architecture.
  MapVector<std::string, ImageInterface, StringMap<unsigned>> Images;
  auto Visit = [&](const Container &Each) -> Error {
    StringMap<unsigned> Seen;
    for (const FoundImage &Image : Each.Images) {
      auto Bytes = Image.read();
      Expected<std::optional<ImageInterface>> Theirs =
          Bytes ? readInterface((*Bytes)->getBuffer()) : Bytes.takeError();
      if (!Theirs)
        return Theirs.takeError();
      if (StringRef Label = Image.Target.label(); *Theirs)
        merge(Images[Label.str() + ' ' + utostr(Seen[Label]++)], **Theirs);
    }
    return Error::success();
  };
  if ((isFatBinary(Embedded) || isBundle(Embedded) || isPackage(Embedded)))
    if (Error E = forEachContainer("the device code", Embedded, Visit))
      return E;
  // The architectures to which each text applies.
  std::map<std::pair<size_t, std::string>, Strings> Found;
  for (const auto &[Name, Image] : Images)
    for (auto [Index, Entry] : enumerate(Host.Entries))
      if (std::string Text = compare(Entry, Image); !Text.empty())
        Found[{Index, Text}].push_back(StringRef(Name).rsplit(' ').first.str());
  std::vector<Disagreement> All;
  for (const auto &[What, Archs] : Found)
    All.push_back({What.first, What.second + " " + join(Archs, ", ")});
  return All;
}

} // namespace offload
