// offload-packager: takes the command line of llvm-offload-binary.

#include "driver/tools/Tool.h"
#include "support/LLVMVersions.h"
#include "support/files/Archives.h"
#include "support/files/Bitcode.h"
#include "wrapper/inspect/Containers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/OffloadBinary.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace llvm::object;
using namespace offload;

/// The keys of an --image. Its order of iteration is that of the strings in an
/// offload binary, so with this map they are in LLVM's order.
using ImageSpec = DenseMap<StringRef, std::string>;

/// The values of a repeated key are joined with commas.
static ImageSpec parseSpec(StringRef Text) {
  ImageSpec Spec;
  for (StringRef Pair : split(Text, ',')) {
    auto [At, IsNew] = Spec.try_emplace(Pair.split('=').first);
    At->second += ((IsNew ? "" : ",") + Pair.split('=').second).str();
  }
  return Spec;
}

static Error package(ArrayRef<std::string> Images, StringRef Output) {
  auto Specs = to_vector(map_range(Images, parseSpec));
  std::vector<OffloadBinary::OffloadingImage> All;
  FileBytes Memory;
  for (auto [Text, Spec] : zip(Images, Specs)) {
    if (!Spec.contains("file") || !Spec.contains("triple"))
      return createStringError("--image=" + Text +
                               " needs both file= and triple=");
    for (StringRef Path : split(Spec.at("file"), ',')) {
      Expected<StringRef> Content = readInput(Memory, Path);
      if (!Content)
        return Content.takeError();
      OffloadBinary::OffloadingImage &Image = All.emplace_back();
      Image.TheImageKind =
          isBitcode(*Content)
              ? IMG_Bitcode
              : getImageKind(sys::path::extension(Path).substr(1));
      Image.TheOffloadKind = getOffloadKind(Spec.lookup("kind"));
      for (const auto &[Key, Value] : Spec)
        if (Key != "file" && Key != "kind")
          Image.StringData[Key] = Value;
      Image.Image = MemoryBuffer::getMemBuffer(
          *Content, "", /*RequiresNullTerminator=*/false);
    }
  }
  return replaceFile(Output, writeOffloadBinaries(All));
}

static bool matches(const OffloadBinary &Binary, const ImageSpec &Spec) {
  return all_of(Spec, [&](const auto &Wanted) {
    const auto &[Key, Value] = Wanted;
    return Key == "file" ||
           (Key == "kind" ? Binary.getOffloadKind() == getOffloadKind(Value)
                          : Binary.getString(Key) == Value);
  });
}

static Error writeMatches(ArrayRef<const OffloadBinary *> Found,
                          const ImageSpec &Spec, StringRef Input,
                          bool AsArchive) {
  std::string Path = Spec.lookup("file");
  if (AsArchive && Path.empty())
    return createStringError("--archive needs file= in each --image");
  if (AsArchive) {
    std::vector<ArchiveMember> Members;
    for (const OffloadBinary *Each : Found)
      Members.push_back(
          {.Name = Each->getFileName().str(), .Bytes = Each->getImage()});
    return offload::writeArchive(Path, Members);
  }
  if (!Path.empty()) {
    if (Found.size() > 1)
      WithColor::warning(errs(), "offload-packager")
          << Found.size() << " images match; '" << Path << "' gets the last\n";
    return replaceFile(Path, Found.back()->getImage());
  }
  for (auto [Number, Each] : enumerate(Found)) {
    Path = formatv("{0}-{1}-{2}.{3}.{4}", sys::path::stem(Input),
                   Each->getTriple(), Each->getArch(), Number,
                   getImageKindName(Each->getImageKind()));
    // The triple and the architecture are the input's own text.
    replace(Path, '/', '_');
    if (Error E = replaceFile(Path, Each->getImage()))
      return E;
  }
  return Error::success();
}

static Error extract(ArrayRef<std::string> Images, StringRef Input,
                     bool AsArchive) {
  FileBytes Memory;
  Expected<StringRef> Bytes = readInput(Memory, Input);
  if (!Bytes)
    return Bytes.takeError();
  // LLVM's reader gives every key, but trusts the sizes. Ours vouches for them.
  if (Error E = forEachContainer(
          Input, *Bytes, [](const Container &) { return Error::success(); }))
    return E;
  SmallVector<OffloadFile> Files;
  if (Error E = extractOffloadBinaries({*Bytes, Input}, Files))
    return createFileError(Input, std::move(E));
  for (StringRef Text : Images) {
    ImageSpec Spec = parseSpec(Text);
    std::vector<const OffloadBinary *> Found;
    for (const OffloadFile &File : Files)
      if (matches(*File.getBinary(), Spec))
        Found.push_back(File.getBinary());
    if (Error E = Found.empty() ? Error::success()
                                : writeMatches(Found, Spec, Input, AsArchive))
      return E;
  }
  return Error::success();
}

int main(int Argc, const char **Argv) {
  cl::OptionCategory Own("offload-packager options");
  cl::opt<std::string> Input(cl::Positional,
                             cl::desc("[file to extract from]")),
      Output("o", cl::desc("The package to write"), cl::cat(Own));
  cl::list<std::string> Images(
      "image", cl::value_desc("key=value,..."), cl::cat(Own),
      cl::desc("An image: its file, triple, arch, kind and other keys"));
  cl::opt<bool> AsArchive("archive", cl::desc("Extract into a static library"),
                          cl::cat(Own));
  cl::HideUnrelatedOptions(Own);
  cl::ParseCommandLineOptions(
      Argc, Argv, "Packages and extracts, as llvm-offload-binary does\n");
  if (Input.empty() == Output.empty())
    return exitStatus(
        Argv[0], createStringError("name either -o or a file to extract from"));
  // An empty description matches every image.
  if (!Input.empty() && Images.empty())
    Images.push_back("");
  return exitStatus(Argv[0], Input.empty() ? package(Images, Output)
                                           : extract(Images, Input, AsArchive));
}
