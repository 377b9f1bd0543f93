// The subcommands that deal in whole images.

#include "bundler/CudaFatBinary.h"
#include "driver/inspect/Views.h"
#include "support/files/FileBytes.h"
#include "support/files/Text.h"
#include "wrapper/inspect/LoadCheck.h"
#include "wrapper/inspect/Prune.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

using Style = Table::Style;

Error InspectedFile::forEachImage(
    function_ref<Error(const Container &, const FoundImage &)> Visit) const {
  return forEachContainer(Path, Bytes, [&](const Container &Each) -> Error {
    for (const FoundImage &Image : Each.Images)
      if (Options.Archs.empty() ||
          is_contained(Options.Archs, Image.Target.label()) ||
          is_contained(Options.Archs, processorOf(Image.Target.label())))
        if (Error E = Visit(Each, Image))
          return E;
    return Error::success();
  });
}

void View::add(StringRef Key, const Table &Rows) {
  Fields[Key] = Rows.toJson();
  if (Rows.empty())
    return;
  raw_string_ostream Out(Text);
  Out << '\n';
  Rows.print(Out);
}

Expected<View> listImages(const InspectedFile &File) {
  Table Rows = {{"kind", "KIND"},
                {"arch", "ARCH"},
                {"triple", "", Style::Hidden},
                {"format", "FORMAT"},
                {"size", "SIZE", Style::Size},
                {"stored_size", "STORED", Style::Size},
                {"compression", "COMPRESSION"},
                {"state", "STATE"},
                {"container", "CONTAINER"},
                {"section", "", Style::Hidden},
                {"offset", "", Style::Hidden},
                {"member", "MEMBER"}};
  size_t Count = 0;
  uint64_t Stored = 0;
  if (Error E = File.forEachImage([&](const Container &In,
                                      const FoundImage &Image) {
        Compression Method = std::max(In.Method, Image.Method);
        Rows.add(
            {textCell(Image.Target.Kind == object::OFK_None
                          ? ""
                          : object::getOffloadKindName(Image.Target.Kind)),
             textCell(Image.Target.label()), textCell(Image.Target.Triple),
             formatName(Image.Format), Image.Size, Image.StoredSize,
             textCell(Method == Compression::None ? ""
                                                  : compressionName(Method)),
             stateName(In.State),
             textCell(In.Kind == ContainerKind::None ? ""
                                                     : containerName(In.Kind)),
             textCell(In.Section), In.Offset, textCell(In.Member)});
        ++Count;
        Stored += Image.StoredSize;
        return Error::success();
      }))
    return E;
  View Result{
      Count ? formatv("{0} in {1}\n", counted(Count, "image"), sizeText(Stored))
                  .str()
            : "no device code\n"};
  Result.add("images", Rows);
  return Result;
}

/// As the vendors' tools take it.
static Expected<std::string> standalone(const FoundImage &Image) {
  if (Image.Format == ImageFormat::NvidiaIR)
    return writeFatBinary(FatBinaryEntry{.Record = Image.Record});
  auto Bytes = Image.read();
  if (!Bytes)
    return Bytes.takeError();
  StringRef Content = (*Bytes)->getBuffer();
  return (Image.Format == ImageFormat::Ptx ? Content.rtrim('\0') : Content)
      .str();
}

Expected<View> extractImages(const InspectedFile &File) {
  const std::string &Folder = File.Options.Output;
  Table Rows = {{"arch", "ARCH"}, {"member", "MEMBER"}, {"path", "WRITTEN"}};
  size_t Count = 0;
  if (Error E = File.forEachImage([&](const Container &In,
                                      const FoundImage &Image) -> Error {
        Expected<std::string> Bytes = standalone(Image);
        if (!Bytes)
          return In.explain(Bytes.takeError());
        if (std::error_code Code = sys::fs::create_directories(Folder))
          return createFileError(Folder, Code);
        // The number keeps names apart, and none of their parts has a slash.
        std::string Path = formatv(
            "{0}/{1}.{2}.{3}.{4}", Folder,
            plainFileName(sys::path::filename(File.Path)), Count++,
            plainFileName(Image.Target.label()), formatExtension(Image.Format));
        Rows.add({textCell(Image.Target.label()), textCell(In.Member),
                  textCell(Path)});
        return writeFile(Path, *Bytes);
      }))
    return E;
  View Result{utostr(Count) + " extracted\n"};
  Result.add("images", Rows);
  return Result;
}

Expected<View> pruneImages(const InspectedFile &File) {
  Expected<std::string> Pruned =
      prune(File.Path, File.Bytes, File.Options.Archs);
  if (!Pruned)
    return Pruned.takeError();
  // The output may be the input, which a failure must leave as it was.
  if (Error E = replaceFile(File.Options.Output, *Pruned))
    return E;
  return View{formatv("{0} became {1} in {2}\n", sizeText(File.Bytes.size()),
                      sizeText(Pruned->size()),
                      withoutControls(File.Options.Output)),
              json::Object{{"output", textCell(File.Options.Output)},
                           {"size", File.Bytes.size()},
                           {"output_size", Pruned->size()}}};
}

Expected<View> checkImages(const InspectedFile &File) {
  const Strings &Gpus = File.Options.Archs;
  Expected<LoadReport> Report = checkLoading(File.Path, File.Bytes, Gpus);
  if (!Report)
    return Report.takeError();
  bool IsGood = Report->Problems.empty();
  View Result{IsGood
                  ? formatv("ok: entries {0}, images {1}{2}\n", Report->Entries,
                            Report->Images,
                            Gpus.empty() ? "" : "; runs on " + join(Gpus, ", "))
                        .str()
                  : "would not load\n",
              json::Object{{"ok", IsGood},
                           {"entries", Report->Entries},
                           {"images", Report->Images},
                           {"problems",
                            json::Array(map_range(Report->Problems, toUTF8))},
                           {"notes", json::Array(Report->Notes)}},
              !IsGood};
  for (const std::string &Problem : Report->Problems)
    Result.Text += "  " + withoutControls(Problem) + "\n";
  for (const std::string &Note : Report->Notes)
    Result.Text += "  note: " + Note + "\n";
  return Result;
}

} // namespace offload
