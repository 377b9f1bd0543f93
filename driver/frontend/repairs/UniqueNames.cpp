#include "driver/frontend/repairs/UniqueNames.h"
#include "bundler/CudaFatBinary.h"
#include "bundler/OffloadPackage.h"
#include "runtime-glue/DeviceNames.h"
#include "runtime-glue/Runtime.h"
#include "support/files/Bitcode.h"
#include "support/files/Text.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace offload {

/// Where Clang puts the strings by which entries name device symbols.
static constexpr StringLiteral NameSection = ".llvm.rodata.offloading";
/// Pairs of an old name and a new one, from OpenMP's host pass to its device
/// passes. Having it also marks a module as renamed.
static constexpr StringLiteral RenameList = "offload_clang.renames";

using Renames = std::map<std::string, std::string, std::less<>>;

static std::string hashOf(StringRef Text, size_t Digits = 16) {
  return utohexstr(xxh3_64bits(Text), /*LowerCase=*/true, Digits);
}

/// \p ID, with what sets \p M apart if \p ID alone may not.
static std::string identityOf(StringRef ID, const Module &M) {
  std::string Identity = ID.str();
  if (!ID.starts_with(MappedIDPrefix))
    return Identity;
  std::vector<StringRef> Strong;
  for (const GlobalValue &Global : M.global_values())
    if (Global.hasExternalLinkage() && !Global.isDeclaration() &&
        !Global.hasComdat() && !Global.getName().starts_with(HipIDPrefix) &&
        !Global.getName().starts_with("__fatbinwrap"))
      Strong.push_back(Global.getName());
  sort(Strong);
  raw_string_ostream Out(Identity);
  if (Strong.empty())
    M.print(Out, nullptr);
  for (StringRef Name : Strong)
    Out << ' ' << Name;
  return Identity;
}

/// Empty unless \p Global is an array of bytes.
static StringRef bytesOf(const GlobalVariable &Global) {
  const auto *Array = Global.hasInitializer()
                          ? dyn_cast<ConstantDataArray>(Global.getInitializer())
                          : nullptr;
  return Array && Array->isString() ? Array->getAsString() : "";
}

static void setBytes(GlobalVariable &Global, StringRef Bytes) {
  Global.replaceInitializer(ConstantDataArray::getString(
      Global.getContext(), Bytes, /*AddNull=*/false));
}

static Expected<std::string> replaceInPackage(StringRef Bytes, StringRef Old,
                                              StringRef New) {
  std::string Renamed = replaceAll(Bytes, Old, New);
  if (LLVM_VERSION_MAJOR < 23)
    return Renamed;
  Expected<std::vector<DeviceImage>> Images = readPackage(Renamed);
  if (!Images)
    return Images.takeError();
  Strings Codes(Images->size());
  for (auto [Image, Code] : zip(*Images, Codes)) {
    if (Error E = withFreshGUIDs(Image.Bytes).moveInto(Code))
      return E;
    Image.Bytes = Code;
  }
  return writePackage(*Images);
}

/// CUDA's and HIP's device passes are over by now, and their code is in the
/// module. Names are plain text in cubins and in bitcode's string table, so an
/// ID of the same length can go in place.
static void refineGpuID(StringRef ID, Module &M) {
  // Shorter ones might occur by chance.
  constexpr size_t ShortestID = 10;
  std::string Old = utohexstr(MD5Hash(ID), /*LowerCase=*/true);
  bool HasDeviceCode = any_of(M.globals(), [](const GlobalVariable &Global) {
    return Global.getSection() == PackageSection ||
           Global.getSection() == NvccRelocatableSection;
  });
  if (Old.size() < ShortestID ||
      !(HasDeviceCode || ID.starts_with(BundledIDPrefix)))
    return;
  std::string New = hashOf(identityOf(ID, M), Old.size());
  for (GlobalValue &Global : M.global_values())
    if (Global.getName().contains(Old))
      Global.setName(replaceAll(Global.getName(), Old, New));
  for (GlobalVariable &Global : M.globals()) {
    bool IsPackage = Global.getSection() == PackageSection;
    if (IsPackage || Global.getSection() == NvccRelocatableSection) {
      Expected<std::string> Edited =
          (IsPackage ? replaceInPackage : replaceInImages)(bytesOf(Global), Old,
                                                           New);
      if (!Edited)
        return M.getContext().emitError(toString(Edited.takeError()));
      setBytes(Global, *Edited);
    } else if (bytesOf(Global).contains(Old)) {
      setBytes(Global, replaceAll(bytesOf(Global), Old, New));
    }
  }
}

/// Finished HIP code shares no name with other objects. It only has a symbol
/// that marks its ID, and that need not fail a link.
static void weakenIDSymbol(Module &M) {
  for (GlobalVariable &Global : M.globals())
    if (Global.getName().starts_with(HipIDPrefix))
      Global.setLinkage(GlobalValue::WeakAnyLinkage);
}

/// A new name for each region, and for each static `link` variable's pointer.
static Renames chooseOpenMPNames(StringRef ID, const Module &M) {
  std::string Own = hashOf(identityOf(ID, M));
  // The copies of an inline function share one kernel, unless a macro may make
  // them differ.
  std::string Common =
      hashOf(ID.substr(ID.find(DefinitionsInID)), InlineRegionDigits);
  Renames Chosen;
  for (const GlobalVariable &Entry : M.globals()) {
    StringRef Name = Entry.getName();
    if (!Name.consume_front(EntrySymbolPrefix))
      continue;
    if (std::optional<RegionName> Region = RegionName::parse(Name)) {
      const Function *Parent = M.getFunction(Region->Function);
      bool IsInline = Parent && (Parent->hasLinkOnceODRLinkage() ||
                                 Parent->hasWeakODRLinkage());
      Chosen[Name.str()] =
          (TargetRegionPrefix + (IsInline ? Common : Own) +
           Name.substr(TargetRegionPrefix.size() + Region->Device.size()))
              .str();
    } else if (const GlobalVariable *Pointer = M.getNamedGlobal(Name);
               Name.ends_with(LinkPointerSuffix) && Pointer &&
               Pointer->hasInitializer()) {
      const auto *Variable = dyn_cast<GlobalValue>(Pointer->getInitializer());
      if (Variable && Variable->hasLocalLinkage())
        Chosen[Name.str()] = (Name.drop_back(LinkPointerSuffix.size()) + "_" +
                              Own + LinkPointerSuffix)
                                 .str();
    }
  }
  return Chosen;
}

/// Clang names a region's other symbols by adding to its name, at either end.
static std::optional<std::string> renamed(StringRef Name, const Renames &Map) {
  StringRef Rest = Name;
  if (!Rest.consume_front(EntrySymbolPrefix))
    Rest.consume_front(".");
  if (!Rest.starts_with(TargetRegionPrefix) &&
      !Rest.ends_with(LinkPointerSuffix))
    return std::nullopt;
  for (size_t End = Rest.size(); End != StringRef::npos;
       End = Rest.take_front(End).find_last_of("._"))
    if (auto Found = Map.find(Rest.take_front(End)); Found != Map.end())
      return (Name.drop_back(Rest.size()) + Found->second + Rest.substr(End))
          .str();
  return std::nullopt;
}

static void applyRenames(const Renames &Map, Module &M, bool IsHost) {
  for (GlobalValue &Global : M.global_values()) {
    std::optional<std::string> New = renamed(Global.getName(), Map);
    if (!New)
      continue;
    Global.setName(*New);
    // libomptarget finds a kernel by such a symbol's address, so one library's
    // must not preempt another's.
    if (IsHost && !Global.hasLocalLinkage())
      Global.setVisibility(GlobalValue::HiddenVisibility);
  }
  for (GlobalVariable &Global : M.globals())
    if (Global.getSection() == NameSection)
      if (auto Found = Map.find(bytesOf(Global).rtrim('\0'));
          Found != Map.end())
        setBytes(Global, Found->second + '\0');
}

static void renameOnHost(StringRef ID, Module &M) {
  if (M.getNamedMetadata(RenameList))
    return;
  Renames Map = chooseOpenMPNames(ID, M);
  applyRenames(Map, M, /*IsHost=*/true);
  LLVMContext &Context = M.getContext();
  for (const auto &[Old, New] : Map)
    M.getOrInsertNamedMetadata(RenameList)
        ->addOperand(MDNode::get(Context, {MDString::get(Context, Old),
                                           MDString::get(Context, New)}));
}

/// Clang has matched the regions with the host's by its own names, which stay
/// in the host's metadata.
static Error renameOnDevice(StringRef HostCode, Module &M) {
  Renames Map;
  if (Error E = inspectBitcode(HostCode, [&](Module &Host) {
        Error Broken = Host.materializeMetadata();
        if (const NamedMDNode *List = Host.getNamedMetadata(RenameList))
          for (const MDNode *Pair : List->operands())
            Map[cast<MDString>(Pair->getOperand(0))->getString().str()] =
                cast<MDString>(Pair->getOperand(1))->getString();
        return Broken;
      }))
    return E;
  applyRenames(Map, M, /*IsHost=*/false);
  return Error::success();
}

void makeNamesUnique(clang::CompilerInstance &Compiler, Module &M) {
  const clang::LangOptions &Language = Compiler.getLangOpts();
  StringRef ID = Language.CUID;
  if (Language.OpenMPIsTargetDevice && !Language.OMPHostIRFile.empty()) {
    auto Host = Compiler.getVirtualFileSystem().getBufferForFile(
        Language.OMPHostIRFile);
    if (Error E = Host ? renameOnDevice((*Host)->getBuffer(), M)
                       : errorCodeToError(Host.getError()))
      M.getContext().emitError("cannot read the host's names from '" +
                               Language.OMPHostIRFile +
                               "': " + toString(std::move(E)));
    return;
  }
  if (ID.empty() || Language.CUDAIsDevice || Language.OpenMPIsTargetDevice)
    return;
  if (!Language.OMPTargetTriples.empty())
    renameOnHost(ID, M);
  else if (ID.starts_with(MappedIDPrefix) && Language.GPURelocatableDeviceCode)
    refineGpuID(ID, M);
  else if (ID.starts_with(MappedIDPrefix))
    weakenIDSymbol(M);
}

} // namespace offload
