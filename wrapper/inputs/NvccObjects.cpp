#include "wrapper/inputs/NvccObjects.h"
#include "runtime-glue/Runtime.h"
#include "support/files/ElfFile.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include <map>

using namespace llvm;

namespace offload {

/// The IDs of the modules whose registering functions it needs, or defines.
static Strings modulesIn(StringRef Bytes, bool Defined) {
  Strings IDs;
  if (std::optional<ElfFile> File = expectedToOptional(ElfFile::open(Bytes)))
    for (const ElfFile::Sym &Sym : File->symbols())
      if (StringRef Name = File->name(Sym);
          Sym.isExternal() && Sym.isDefined() == Defined &&
          Name.consume_front(NvccRegisterPrefix))
        IDs.push_back(Name.str());
  return IDs;
}

/// An ID holds the name of the module's source.
static bool isDeviceRuntime(const OtherInput &Input) {
  return Input.Role == OtherInput::Nvcc && Input.isOptional() &&
         any_of(modulesIn(Input.Bytes, /*Defined=*/false), [](StringRef ID) {
           return ID.contains("_cuda_device_runtime_cu_");
         });
}

static Error listCubins(FatObject &Object) {
  Expected<ElfFile> File = ElfFile::open(Object.Bytes);
  if (!File)
    return File.takeError();
  StringRef Rest = File->contents(*File->findSection(NvccRelocatableSection));
  // A partial link has several.
  while (!(Rest = Rest.ltrim('\0')).empty()) {
    Expected<std::vector<FatBinaryEntry>> Entries = consumeFatBinary(Rest);
    if (!Entries)
      return Entries.takeError();
    size_t Before = Object.Images.size();
    for (const FatBinaryEntry &Entry : *Entries) {
      if (Entry.Format != ImageFormat::Cubin)
        continue;
      Object.Images.push_back({{object::OFK_Cuda, NvidiaTriple, Entry.Arch}});
      Object.Packed.push_back(Entry);
    }
    if (Object.Images.size() == Before)
      return createStringError(
          "it holds only PTX or the IR of -dlto, and no cubin; compile it with "
          "-gencode arch=compute_NN,code=sm_NN");
  }
  return Error::success();
}

static FatObject adopt(const InputObject &Input) {
  FatObject Object{Input};
  Object.NvccModules = modulesIn(Input.Bytes, /*Defined=*/false);
  Object.HasEntries = Object.RegistersItself = true;
  if (Error E = listCubins(Object)) {
    Object.Problem =
        "cannot link '" + Object.name() + "': " + toString(std::move(E));
    Object.Images.clear();
    Object.Packed.clear();
  }
  return Object;
}

/// A linker's trace does not tell such members apart.
static void markNamesakes(ScannedInputs &Found) {
  std::map<std::pair<size_t, StringRef>, unsigned> Uses;
  for (const OtherInput &Input : Found.Others)
    ++Uses[{Input.File, Input.Member}];
  for (const FatObject &Object : Found.FatObjects)
    ++Uses[{Object.File, Object.Member}];
  for (FatObject &Object : Found.FatObjects)
    if (!Object.NvccModules.empty())
      Object.HasNamesake = Uses[{Object.File, Object.Member}] > 1;
}

void adoptNvccObjects(ScannedInputs &Found) {
  auto IsCandidate = [](const OtherInput &Input) {
    return Input.Role == OtherInput::Nvcc && ElfFile::recognizes(Input.Bytes) &&
           !isDeviceRuntime(Input);
  };
  if (none_of(Found.Others, IsCandidate))
    return;
  StringSet<> Registered;
  // An archive's own device link of Clang's modules is there for other linkers.
  for (const OtherInput &Input : Found.Others)
    for (StringRef ID : modulesIn(Input.Bytes, /*Defined=*/true))
      if (!Input.isOptional() || !ID.starts_with("__nv_"))
        Registered.insert(ID);

  std::vector<OtherInput> Left;
  for (OtherInput &Input : Found.Others) {
    if (IsCandidate(Input)) {
      Found.Runtimes.insert(object::OFK_Cuda);
      Strings IDs = modulesIn(Input.Bytes, /*Defined=*/false);
      if (IDs.empty()) {
        Input.Role = OtherInput::Finished;
      } else if (!Registered.contains(IDs.front())) {
        Found.FatObjects.insert(
            partition_point(Found.FatObjects,
                            [&](const FatObject &Each) {
                              return std::tie(Each.File, Each.Index) <
                                     std::tie(Input.File, Input.Index);
                            }),
            adopt(Input));
        continue;
      }
    }
    Left.push_back(std::move(Input));
  }
  Found.Others = std::move(Left);
  markNamesakes(Found);
}

Expected<FatObject *> findDeviceRuntime(ScannedInputs &Found,
                                        StringRef Archive) {
  Expected<ScannedInputs> Toolkits = scanInputs(LinkFile{Archive.str()});
  if (!Toolkits)
    return Toolkits.takeError();
  for (const OtherInput &Input :
       concat<const OtherInput>(Found.Others, Toolkits->Others)) {
    if (!isDeviceRuntime(Input))
      continue;
    InputObject Copy = Input;
    Copy.Bytes = Found.Memory.keep(Input.Bytes);
    return &Found.DeviceRuntime.emplace(adopt(Copy));
  }
  return nullptr;
}

Error unpackImages(FatObject &Object, const DeviceTarget &Target,
                   FileBytes &Memory) {
  for (auto [Entry, Image] : zip_first(Object.Packed, Object.Images)) {
    if (!Image.Bytes.empty() ||
        !(Image.Target.serves(Target) || Target.includes(Image.Target)))
      continue;
    auto Cubin = decompress(Entry.Method, Entry.Data, Entry.Size);
    if (!Cubin)
      return createFileError(Object.name(), Cubin.takeError());
    Image.Bytes = Memory.keep((*Cubin)->getBuffer());
  }
  return Error::success();
}

Expected<std::vector<HostEntry>> readNvccEntries(const FatObject &Object) {
  // In a symbol's st_other.
  constexpr uint8_t IsKernel = 0x10;
  Expected<ElfFile> Host = ElfFile::open(Object.Bytes);
  if (!Host)
    return Host.takeError();
  DenseSet<StringRef> Texts;
  for (const ElfFile::Section &Header : Host->sections())
    if (Host->name(Header).starts_with(".rodata"))
      Texts.insert_range(split(Host->contents(Header), '\0'));
  Texts.erase("");

  std::vector<HostEntry> Entries;
  for (const FatBinaryEntry &Packed : Object.Packed) {
    auto Bytes = decompress(Packed.Method, Packed.Data, Packed.Size);
    Expected<ElfFile> Cubin =
        Bytes ? ElfFile::open((*Bytes)->getBuffer()) : Bytes.takeError();
    if (!Cubin)
      return Cubin.takeError();
    for (const ElfFile::Sym &Sym : Cubin->symbols()) {
      bool IsCode = Sym.getType() == ELF::STT_FUNC;
      if (Sym.isDefined() && Sym.st_size &&
          (!IsCode || (Sym.st_other & IsKernel)) &&
          Texts.erase(Cubin->name(Sym)))
        Entries.push_back({.Kind = object::OFK_Cuda,
                           .Name = Cubin->name(Sym).str(),
                           .IsEmptyVariable = !IsCode});
    }
  }
  return Entries;
}

Expected<std::vector<HostEntry>> readNvccEntries(StringRef Object) {
  std::optional<ElfFile> File = expectedToOptional(ElfFile::open(Object));
  if (!File || !File->findSection(NvccRelocatableSection))
    return std::vector<HostEntry>();
  return readNvccEntries(adopt({.Bytes = Object}));
}

} // namespace offload
