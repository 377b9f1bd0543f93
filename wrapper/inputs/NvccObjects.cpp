#include "wrapper/inputs/NvccObjects.h"
#include "bundler/OffloadPackage.h"
#include "runtime-glue/Runtime.h"
#include "support/files/ElfFile.h"
#include "support/process/MemoryFile.h"
#include "support/process/Program.h"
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

static DeviceTarget targetOf(StringRef Code) {
  return DeviceTarget::native(object::OFK_Cuda,
                              "sm_" + Code.split('_').second.str());
}

/// A partial link has several modules. Its packages are joined too, and say
/// which module they are for only if each has one.
static Error offerBitcode(FatObject &Object, const ElfFile &File) {
  const ElfFile::Section *Section = File.findSection(PackageSection);
  if (!Section)
    return Error::success();
  Expected<std::vector<DeviceImage>> Images =
      readPackage(File.contents(*Section));
  if (!Images)
    return Images.takeError();
  std::map<std::string, std::vector<StringRef>> ByArch;
  for (const DeviceImage &Image : *Images)
    ByArch[Image.Target.Arch].push_back(Image.Bytes);
  for (const auto &[Arch, All] : ByArch)
    if (All.size() == Object.Offered.size())
      for (auto [Module, Bytes] : zip(Object.Offered, All))
        Module.push_back(
            {ImageFormat::Bitcode, Arch, Compression::None, Bytes});
  return Error::success();
}

static Error readModules(FatObject &Object) {
  Expected<ElfFile> File = ElfFile::open(Object.Bytes);
  if (!File)
    return File.takeError();
  StringRef Rest = File->contents(*File->findSection(NvccRelocatableSection));
  while (!(Rest = Rest.ltrim('\0')).empty())
    if (Error E =
            consumeFatBinary(Rest).moveInto(Object.Offered.emplace_back()))
      return E;
  return offerBitcode(Object, *File);
}

/// Says whether \p Module has any code that we can link.
static bool chooseImages(FatObject &Object, ArrayRef<FatBinaryEntry> Module,
                         ArrayRef<std::string> Wanted) {
  size_t First = Object.Images.size();
  auto Own = [&] { return ArrayRef(Object.Images).drop_front(First); };
  auto Add = [&](const FatBinaryEntry &Entry, const DeviceTarget &Target) {
    if (any_of(Own(),
               [&](const DeviceImage &Each) { return Each.Target == Target; }))
      return;
    Object.Images.push_back(
        {Target, Entry.Format == ImageFormat::Bitcode ? Entry.Data : ""});
    Object.Packed.push_back(Entry);
  };
  for (ImageFormat Format :
       {ImageFormat::Bitcode, ImageFormat::Cubin, ImageFormat::Ptx})
    if (Format != ImageFormat::Ptx || Own().empty())
      for (const FatBinaryEntry &Entry : Module)
        if (Entry.Format == Format)
          Add(Entry, targetOf(Entry.Arch));

  for (const std::string &Arch : Wanted) {
    if (any_of(Own(), [&](const DeviceImage &Each) {
          return Each.Target.serves(targetOf(Arch));
        }))
      continue;
    auto Rank = [](const FatBinaryEntry *Each) {
      unsigned Number = 0;
      StringRef Suffix = StringRef(Each->Arch).split('_').second;
      Suffix.consumeInteger(10, Number);
      return std::tuple(Number, Suffix == "a", Suffix == "f",
                        Each->Format == ImageFormat::Bitcode);
    };
    const FatBinaryEntry *Best = nullptr;
    for (const FatBinaryEntry &Entry : Module) {
      DeviceTarget Its = targetOf(Entry.Arch);
      bool Suits = Its == targetOf(Arch) || Its.serves(targetOf(Arch)) ||
                   (isDigit(Its.Arch.back()) &&
                    StringRef(Its.Arch).compare_numeric(Arch) < 0);
      if (is_contained({ImageFormat::Bitcode, ImageFormat::Ptx},
                       Entry.Format) &&
          Suits && (!Best || Rank(Best) < Rank(&Entry)))
        Best = &Entry;
    }
    if (Best)
      Add(*Best, targetOf(Arch));
  }
  return !Own().empty();
}

static Error listImages(FatObject &Object, ArrayRef<std::string> Wanted) {
  Object.Images.clear();
  Object.Packed.clear();
  for (const std::vector<FatBinaryEntry> &Module : Object.Offered)
    if (!chooseImages(Object, Module, Wanted))
      return createStringError(
          "it holds only NVIDIA's IR for -dlto, and neither a cubin nor PTX; "
          "compile it with offload-nvcc, or add code=compute_NN");
  return Error::success();
}

static FatObject adopt(const InputObject &Input) {
  FatObject Object{Input};
  Object.NvccModules = modulesIn(Input.Bytes, /*Defined=*/false);
  Object.HasEntries = Object.RegistersItself = true;
  Error Failure = readModules(Object);
  if (Error E = Failure ? std::move(Failure) : listImages(Object, {})) {
    Object.Problem =
        "cannot link '" + Object.name() + "': " + toString(std::move(E));
    Object.Images.clear();
    Object.Packed.clear();
  }
  return Object;
}

void offerImagesFor(ScannedInputs &Found, ArrayRef<std::string> Archs) {
  for (FatObject &Object : Found.FatObjects)
    if (!Object.Offered.empty() && Object.Problem.empty())
      cantFail(listImages(Object, Archs));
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

static Expected<std::string> assemble(StringRef Ptx,
                                      const FatBinaryEntry &Entry,
                                      StringRef Arch, StringRef Assembler) {
  Descriptor Text = memoryFile(), Cubin = memoryFile();
  // ptxas opens them through this process.
  auto PathOf = [](const Descriptor &File) {
    return ("/proc/" + Twine(::getpid()) + "/fd/" + Twine(File.get())).str();
  };
  if (Error E = writeFile(PathOf(Text), Ptx.rtrim('\0')))
    return E;
  Strings Command = {Assembler.str(), "-m64", "-c",          "-arch",
                     Arch.str(),      "-o",   PathOf(Cubin), PathOf(Text)};
  SmallVector<StringRef> Options;
  SplitString(assemblerOptionsOf(Entry), Options);
  // Those that only ask for messages would ask again at each link.
  copy_if(map_range(Options, std::mem_fn(&StringRef::str)),
          std::back_inserter(Command),
          [](StringRef Each) { return Each != "-v" && Each != "--verbose"; });
  if (Captured End = runProgram(Command); !End.succeeded())
    return createStringError("cannot assemble its PTX for " + Arch + ": " +
                             StringRef(End.Err).rtrim());
  return contentOf(Cubin.get());
}

Error unpackImages(FatObject &Object, const DeviceTarget &Target,
                   ScannedInputs &Found) {
  for (auto [Entry, Image] : zip_first(Object.Packed, Object.Images)) {
    bool IsPtx = Entry.Format == ImageFormat::Ptx;
    if (!Image.Bytes.empty() ||
        !(IsPtx ? is_contained(Object.imagesFor(Target), &Image)
                : Image.Target.serves(Target) || Target.includes(Image.Target)))
      continue;
    auto Stored = decompress(Entry.Method, Entry.Data, Entry.Size);
    if (!Stored)
      return createFileError(Object.name(), Stored.takeError());
    Expected<std::string> Cubin =
        IsPtx ? assemble((*Stored)->getBuffer(), Entry, Image.Target.Arch,
                         Found.Assembler)
              : (*Stored)->getBuffer().str();
    if (!Cubin)
      return createFileError(Object.name(), Cubin.takeError());
    Image.Bytes = Found.Memory.keep(*Cubin);
  }
  return Error::success();
}

Expected<std::vector<HostEntry>> readNvccEntries(const FatObject &Object) {
  // In a symbol's st_other.
  constexpr uint8_t IsKernel = 0x10;
  Expected<ElfFile> Host = ElfFile::open(Object.Bytes);
  if (!Host)
    return Host.takeError();
  Expected<std::vector<HostEntry>> Entries = readCudaRegistrationCalls(*Host);
  if (!Entries ||
      (!Entries->empty() && all_of(Object.NvccModules, [](StringRef ID) {
        return ID.starts_with("__nv_");
      })))
    return Entries;
  // nvcc's own code cannot be read so. It registers those symbols of its cubins
  // whose names it holds.
  DenseSet<StringRef> Texts;
  for (const ElfFile::Section &Header : Host->sections())
    if (Host->name(Header).starts_with(".rodata"))
      Texts.insert_range(split(Host->contents(Header), '\0'));
  Texts.erase("");
  for (const HostEntry &Entry : *Entries)
    Texts.erase(Entry.Name);
  for (auto [Packed, Image] : zip_first(Object.Packed, Object.Images)) {
    bool IsStored = Packed.Format == ImageFormat::Cubin;
    if (!IsStored && (Image.Bytes.empty() || Image.isBitcode()))
      continue;
    auto Bytes = IsStored ? decompress(Packed.Method, Packed.Data, Packed.Size)
                          : MemoryBuffer::getMemBufferCopy(Image.Bytes);
    Expected<ElfFile> Cubin =
        Bytes ? ElfFile::open((*Bytes)->getBuffer()) : Bytes.takeError();
    if (!Cubin)
      return Cubin.takeError();
    for (const ElfFile::Sym &Sym : Cubin->symbols()) {
      bool IsCode = Sym.getType() == ELF::STT_FUNC;
      if (Sym.isDefined() && Sym.st_size &&
          (!IsCode || (Sym.st_other & IsKernel)) &&
          Texts.erase(Cubin->name(Sym)))
        Entries->push_back({.Kind = object::OFK_Cuda,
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
