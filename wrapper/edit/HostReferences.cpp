#include "wrapper/edit/HostReferences.h"
#include "runtime-glue/DeviceNames.h"
#include "runtime-glue/Runtime.h"
#include "support/files/Bitcode.h"
#include "support/files/ElfFile.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offload {

static constexpr StringLiteral ReferenceList = "__clang_gpu_used_external";

bool hasFinishedCode(const OtherInput &Input) {
  if (Input.Role != OtherInput::SharedLibrary)
    return Input.Role == OtherInput::Finished;
  std::optional<ElfFile> File = expectedToOptional(ElfFile::open(Input.Bytes));
  return File && any_of(runtimes(), [&](const Runtime &Each) {
           return File->findSection(Each.ImageSection);
         });
}

const StringSet<> &HostReferences::registeredElsewhere() {
  if (Names)
    return *Names;
  Names.emplace();
  for (const OtherInput &Input : Link.Inputs.Others) {
    if (!hasFinishedCode(Input))
      continue;
    for (const Symbol &Sym : Link.Symbols.of(Input.Bytes)) {
      if (!Sym.isExported())
        continue;
      Names->insert(Sym.Name);
      Names->insert_range(kernelsOfStub(Sym.Name));
    }
  }
  return *Names;
}

bool dropHostReferences(Module &M, function_ref<bool(Value &)> Drops) {
  GlobalVariable *List = M.getNamedGlobal(ReferenceList);
  auto *Array = List && List->hasInitializer()
                    ? dyn_cast<ConstantArray>(List->getInitializer())
                    : nullptr;
  if (!Array)
    return false;
  SmallVector<Constant *> Elements;
  for (Value *Element : Array->operand_values())
    Elements.push_back(Drops(*Element->stripPointerCasts())
                           ? Constant::getNullValue(Element->getType())
                           : cast<Constant>(Element));
  List->setInitializer(ConstantArray::get(Array->getType(), Elements));
  return true;
}

static void releaseInModule(Module &M, const StringSet<> &Names) {
  if (!dropHostReferences(
          M, [&](Value &Listed) { return Names.contains(Listed.getName()); }))
    return;
  for (StringRef Name : Names.keys()) {
    if (GlobalValue *Declared = M.getNamedValue(Name)) {
      Declared->removeDeadConstantUsers();
      if (Declared->use_empty())
        Declared->eraseFromParent();
    }
  }
}

/// In an object, the symbols that only the list refers to become weak, and lose
/// their relocations, which nvlink would pass on to the loader. A function
/// stays, since a cubin lists it in other places too.
static Expected<std::string> releaseInObject(std::string Bytes,
                                             const StringSet<> &Names) {
  Expected<ElfFile> File = ElfFile::open(Bytes);
  if (!File)
    return File.takeError();
  const ElfFile::Sym *List =
      find_if(File->symbols(), [&](const ElfFile::Sym &Sym) {
        return File->name(Sym) == ReferenceList;
      });
  if (List == File->symbols().end() || !File->sectionOf(*List))
    return Bytes;
  DenseMap<const ElfFile::Sym *, bool> OnlyListed;
  if (Error E = File->forEachRelocation(
          [](const ElfFile::Section *) { return true; },
          [&](const ElfFile::Section *Target,
              const ElfFile::Relocation &Place) {
            const ElfFile::Sym &Sym = File->symbolOf(Place);
            if (Sym.getType() != ELF::STT_FUNC &&
                Names.contains(File->name(Sym)))
              OnlyListed.try_emplace(&Sym, true).first->second &=
                  Target == File->sectionOf(*List) &&
                  Place.r_offset - List->st_value < List->st_size;
          }))
    return E;
  for (auto [Sym, Unused] : OnlyListed)
    if (Unused)
      ElfFile::edit(*Sym).setBinding(ELF::STB_WEAK);
  File->editRelocations(File->sectionOf(*List),
                        [&](ElfFile::Relocation &Place) {
                          return !OnlyListed.lookup(&File->symbolOf(Place));
                        });
  return Bytes;
}

Error HostReferences::release(MutableArrayRef<DeviceLinkInput> Inputs) {
  return release(Inputs, registeredElsewhere());
}

Error HostReferences::releaseUndefined(
    MutableArrayRef<DeviceLinkInput> Inputs) {
  if (!Link.Line.Relocatable && !Link.Line.Shared)
    return Error::success();
  StringSet<> Undefined;
  for (const DeviceLinkInput &Input : Inputs) {
    if (Input.Image.Target.Kind == object::OFK_OpenMP)
      continue;
    for (const Symbol &Sym : Link.Symbols.of(Input.From->Bytes)) {
      if (Sym.Defined)
        continue;
      Undefined.insert(Sym.Name);
      Undefined.insert_range(kernelsOfStub(Sym.Name));
    }
  }
  return release(Inputs, Undefined);
}

Error HostReferences::release(MutableArrayRef<DeviceLinkInput> Inputs,
                              const StringSet<> &Outside) {
  if (Outside.empty())
    return Error::success();
  DenseSet<StringRef> Defined;
  for (const DeviceLinkInput &Input : Inputs)
    for (const Symbol &Sym : Link.Symbols.of(Input.Image.Bytes))
      if (Sym.isExported())
        Defined.insert(Sym.Name);

  for (auto &[From, Image] : Inputs) {
    StringSet<> Released;
    for (const Symbol &Sym : Link.Symbols.of(Image.Bytes))
      if (Sym.isNeeded() && !Defined.contains(Sym.Name) &&
          Outside.contains(Sym.Name))
        Released.insert(Sym.Name);
    if (Released.empty())
      continue;
    Expected<std::string> Edited =
        Image.isBitcode()
            ? editBitcode(Image.Bytes,
                          [&](Module &M) { releaseInModule(M, Released); })
            : releaseInObject(Image.Bytes.str(), Released);
    if (Error E = Link.Inputs.rewrite(*From, Image, std::move(Edited)))
      return E;
  }
  return Error::success();
}

} // namespace offload
