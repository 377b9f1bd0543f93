#include "wrapper/inspect/LoadCheck.h"
#include "runtime-glue/DeviceNames.h"
#include "runtime-glue/Runtime.h"
#include "support/files/ElfFile.h"
#include "support/files/Text.h"
#include "wrapper/inspect/Containers.h"
#include "wrapper/verify/Verification.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace offload {
namespace {

/// The entries of one runtime in one table. They belong to the container that
/// has the most of them.
struct Table {
  std::vector<HostEntry> Entries;
  std::optional<size_t> BestCount;
  Strings Problems;
};

/// What is known of one host file, whose containers come one after another.
struct HostFile {
  std::string Name;
  std::vector<Table> Tables;
  /// Its text constants, among which are the names that its code registers.
  StringSet<> Texts;
  /// The launch stubs, with the names that their kernels may have.
  std::vector<Strings> Stubs;
  StringSet<> Kernels, InTables;
  bool HasRelocatableCode = false, HasFinishedCode = false;
};

/// The containers that have nothing for a GPU.
struct Shortfall {
  bool HasVendor = false;
  size_t Containers = 0;
  std::set<std::string> Kernels, Offered;
};

class Checker {
public:
  Checker(StringRef Path, ArrayRef<std::string> Gpus)
      : Path(Path), Gpus(Gpus), Shortfalls(Gpus.size()) {}
  Expected<LoadReport> run(StringRef Bytes);

private:
  Error openHost(StringRef Name, StringRef Bytes);
  void closeHost();
  Error check(const Container &Each);
  Error checkTables(const Container &Each, ArrayRef<DeviceImage> Images);
  void checkEverywhere(StringRef What, StringRef Name,
                       ArrayRef<DeviceTarget> Homes,
                       ArrayRef<DeviceTarget> All);
  void checkVariables(ArrayRef<DeviceImage> Images);
  void checkGpus(const Container &Each, ArrayRef<std::string> Kernels);

  StringRef Path;
  ArrayRef<std::string> Gpus;
  std::vector<Shortfall> Shortfalls;
  const char *HostStart = nullptr;
  HostFile Host;
  LoadReport Report;
};

} // namespace

Error Checker::openHost(StringRef Name, StringRef Bytes) {
  closeHost();
  Host = {Name.str()};
  HostStart = Bytes.begin();
  std::optional<ElfFile> File = expectedToOptional(ElfFile::open(Bytes));
  if (!File)
    return Error::success();
  if (Error E = File->checkNames())
    return createFileError(Name, std::move(E));
  SetVector<StringRef> TableNames;
  for (const ElfFile::Section &Header : File->sections()) {
    StringRef Section = File->name(Header);
    if (Section.starts_with(EntrySection))
      TableNames.insert(Section);
    if (Section.starts_with(".rodata"))
      for (StringRef Text : split(File->contents(Header), '\0'))
        // Other data may come right before a name, or end with it.
        for (StringRef Name : {Text, Text.substr(Text.find("_Z"))})
          if (!Name.empty() && all_of(Name, isPrint))
            Host.Texts.insert(Name);
  }
  for (StringRef Section : TableNames) {
    Expected<std::vector<HostEntry>> Entries = readEntrySection(Bytes, Section);
    if (!Entries)
      return createFileError(Name, Entries.takeError());
    Report.Entries += Entries->size();
    MapVector<unsigned, Table> ByKind;
    for (const HostEntry &Entry : *Entries) {
      Host.InTables.insert(Entry.Name);
      ByKind[Entry.Kind].Entries.push_back(Entry);
    }
    append_range(Host.Tables, make_second_range(ByKind));
  }
  for (const ElfFile::Sym &Symbol : File->symbols())
    if (Symbol.getType() == ELF::STT_FUNC && Symbol.isDefined())
      if (Strings Guesses = kernelsOfStub(File->name(Symbol)); !Guesses.empty())
        Host.Stubs.push_back(std::move(Guesses));
  return Error::success();
}

void Checker::closeHost() {
  // nvcc leaves the relocatable code in a program, beside the linked.
  if (Host.HasRelocatableCode && !Host.HasFinishedCode) {
    Report.Problems.push_back("'" + Host.Name +
                              "' has relocatable device code, which must be "
                              "linked or severed before it can load");
    return;
  }
  for (const Table &Each : Host.Tables) {
    append_range(Report.Problems, Each.Problems);
    Strings Names;
    for (const HostEntry &Entry : Each.Entries)
      Names.push_back(describe(Entry));
    if (!Each.BestCount)
      Report.Problems.push_back("'" + Host.Name + "' registers " +
                                listSome(Names) +
                                ", but has no device code for that runtime");
  }
  for (const Strings &Guesses : Host.Stubs)
    for (const std::string &Name : Guesses)
      if (Host.Texts.contains(Name) && !Host.Kernels.contains(Name) &&
          Host.InTables.insert(Name).second)
        Report.Problems.push_back("kernel " + quotedName(Name) + " of '" +
                                  Host.Name + "' is in none of its images");
}

Error Checker::checkTables(const Container &Each,
                           ArrayRef<DeviceImage> Images) {
  StringSet<> Names;
  for (const DeviceImage &Image : Images)
    for (const Symbol &Sym : expectedToOptional(readSymbols(Image.Bytes))
                                 .value_or(std::vector<Symbol>()))
      Names.insert(Sym.Name);
  for (Table &Own : Host.Tables) {
    size_t Count = count_if(Own.Entries, [&](const HostEntry &Entry) {
      return Names.contains(Entry.Name);
    });
    if (Own.Entries.front().Kind != Each.Images.front().Target.Kind ||
        Own.BestCount >= Count)
      continue;
    Own.BestCount = Count;
    LinkManifest Manifest{.Objects = {{Host.Name, {}, Own.Entries}},
                          .HasOwnWrapper = true};
    for (const DeviceImage &Image : Images)
      Manifest.Objects[0].Targets.push_back(Image.Target);
    // A linked file no longer shows what its host code refers to.
    Expected<Mismatches> Found =
        verifyImages(Manifest, Images, [](const HostEntry &) { return true; });
    if (!Found)
      return Each.explain(Found.takeError());
    Own.Problems = std::move(Found->Errors);
  }
  return Error::success();
}

void Checker::checkEverywhere(StringRef What, StringRef Name,
                              ArrayRef<DeviceTarget> Homes,
                              ArrayRef<DeviceTarget> All) {
  std::vector<DeviceTarget> Lacking;
  for (const DeviceTarget &Target : All)
    if (!is_contained(Homes, Target))
      Lacking.push_back(Target);
  if (!Lacking.empty())
    Report.Problems.push_back(
        What.str() + " " + quotedName(Name) + " of '" + Host.Name +
        "' is missing from the device code for " + labels(Lacking));
}

/// Without a table, a variable is known by the host holding its name.
void Checker::checkVariables(ArrayRef<DeviceImage> Images) {
  MapVector<StringRef, std::vector<DeviceTarget>> Homes;
  std::vector<DeviceTarget> All;
  for (const DeviceImage &Image : Images) {
    All.push_back(Image.Target);
    std::optional<ElfFile> File =
        expectedToOptional(ElfFile::open(Image.Bytes));
    if (!File || errorToBool(File->checkNames()))
      return;
    // Some cubins give their variables a type of NVIDIA's own.
    for (const ElfFile::Sym &Symbol : File->symbols())
      if (StringRef Name = File->name(Symbol);
          Symbol.isDefined() && Symbol.st_size &&
          Symbol.getType() != ELF::STT_FUNC && Host.Texts.contains(Name) &&
          !Host.InTables.contains(Name) && !Host.Kernels.contains(Name))
        Homes[Name].push_back(Image.Target);
  }
  for (const auto &[Name, Targets] : Homes)
    checkEverywhere("variable", Name, Targets, All);
}

static bool hasCodeFor(const Container &Each, const std::string &Gpu) {
  if (any_of(Each.Images,
             [&](const FoundImage &Image) { return Image.Target.runsOn(Gpu); }))
    return true;
  const TargetRules *Rules = TargetRules::ofArch(Gpu);
  Strings Variants = Rules ? Rules->variantsOf(Gpu) : Strings();
  return !Variants.empty() && all_of(Variants, [&](const std::string &Variant) {
    return hasCodeFor(Each, Variant);
  });
}

void Checker::checkGpus(const Container &Each, ArrayRef<std::string> Kernels) {
  for (auto [Gpu, Lack] : zip(Gpus, Shortfalls)) {
    bool Runs = hasCodeFor(Each, Gpu);
    // A program for several vendors needs only one vendor's code.
    if (!Runs && none_of(Each.Images, [&](const FoundImage &Image) {
          return Image.Target.hasVendorOf(Gpu);
        }))
      continue;
    Lack.HasVendor = true;
    if (Runs)
      continue;
    ++Lack.Containers;
    Lack.Kernels.insert(Kernels.begin(), Kernels.end());
    for (const FoundImage &Image : Each.Images)
      Lack.Offered.insert(Image.Target.label().str());
  }
}

Error Checker::check(const Container &Each) {
  if (Each.Host.empty() || Each.Host.begin() != HostStart)
    if (Error E = openHost(Each.owner(), Each.Host))
      return E;
  bool IsFinished = Each.State != LinkState::Relocatable;
  (IsFinished ? Host.HasFinishedCode : Host.HasRelocatableCode) = true;
  if (!IsFinished)
    return Error::success();
  if (Each.CompressedVersion)
    Report.Notes.insert("it has a compressed bundle of version " +
                        utostr(Each.CompressedVersion) + ", which ROCm " +
                        (Each.CompressedVersion < 3 ? "6.1" : "6.3") +
                        " and earlier cannot load");

  FileBytes Memory;
  std::vector<DeviceImage> Compiled;
  std::vector<DeviceTarget> Readable;
  MapVector<std::string, std::vector<DeviceTarget>, StringMap<unsigned>> Homes;
  for (const FoundImage &Image : Each.Images) {
    ++Report.Images;
    if (Image.Format != ImageFormat::NvidiaIR &&
        Image.Format != ImageFormat::SpirV &&
        Image.Format != ImageFormat::Unknown)
      Readable.push_back(Image.Target);
    if (Error E = withKernels(
            Each, Image, [&](StringRef Bytes, ArrayRef<KernelFacts> Kernels) {
              if (ElfFile::recognizes(Bytes) &&
                  (!Host.Tables.empty() || Each.Images.size() > 1))
                Compiled.push_back({Image.Target, Memory.keep(Bytes)});
              for (const KernelFacts &Kernel : Kernels)
                Homes[Kernel.Name].push_back(Image.Target);
            }))
      return E;
  }
  Strings Kernels;
  for (const auto &[Name, Targets] : Homes) {
    Kernels.push_back(Name);
    Host.Kernels.insert(Name);
    // A table's entries are checked with the table.
    if (!Host.Texts.contains(Name) || Host.InTables.contains(Name))
      continue;
    ++Report.Entries;
    checkEverywhere("kernel", Name, Targets, Readable);
  }
  // nvcc adds a fat binary with nothing in it, and no PTX, to each program.
  if (!Kernels.empty() || !Host.Tables.empty())
    checkGpus(Each, Kernels);
  checkVariables(Compiled);
  return Host.Tables.empty() ? Error::success() : checkTables(Each, Compiled);
}

Expected<LoadReport> Checker::run(StringRef Bytes) {
  // A file may have entries and no images at all.
  if (ElfFile::recognizes(Bytes))
    if (Error E = openHost(Path, Bytes))
      return E;
  if (Error E = forEachContainer(
          Path, Bytes, [&](const Container &Each) { return check(Each); }))
    return E;
  closeHost();
  if (!Report.Images && Report.Problems.empty())
    Report.Problems.push_back(("'" + Path + "' has no device code").str());
  for (auto [Gpu, Lack] : zip(Gpus, Shortfalls)) {
    std::string Start = ("'" + Path + "' cannot run on " + Gpu + ": ").str();
    Strings Kernels;
    append_range(Kernels, map_range(Lack.Kernels, quotedName));
    if (!Lack.HasVendor && Report.Images)
      Report.Problems.push_back(Start +
                                "it has no code for that vendor's GPUs");
    else if (Lack.Containers)
      Report.Problems.push_back(
          Start + (Kernels.empty() ? "its variables" : listSome(Kernels)) +
          (Kernels.size() == 1 ? " is" : " are") + " only built for " +
          join(Lack.Offered, ", ") + "; add --offload-arch=" + Gpu);
  }
  return std::move(Report);
}

Expected<LoadReport> checkLoading(StringRef Path, StringRef Bytes,
                                  ArrayRef<std::string> Gpus) {
  return Checker(Path, Gpus).run(Bytes);
}

} // namespace offload
