#include "wrapper/inputs/StubNames.h"
#include "runtime-glue/DeviceNames.h"
#include "support/files/ElfFile.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/BinaryFormat/Magic.h"

using namespace llvm;

namespace offload {

std::vector<OtherName> findOtherStubNames(const ScannedInputs &Inputs,
                                          bool HasUnseenCallers) {
  if (!Inputs.Runtimes.contains(object::OFK_Cuda))
    return {};
  std::vector<OtherName> Found;
  DenseSet<StringRef> Needed, Defined;
  auto Read = [&](const InputObject &Input, bool IsShared) {
    std::optional<ElfFile> File =
        expectedToOptional(ElfFile::open(Input.Bytes));
    if (!File)
      return;
    for (const ElfFile::Sym &Symbol : File->symbols()) {
      if (!Symbol.isExternal())
        continue;
      StringRef Name = File->name(Symbol);
      (Symbol.isDefined() ? Defined : Needed).insert(Name);
      if (Symbol.isDefined() && Name.contains("__device_stub__"))
        for (std::string &Kernel : kernelsOfStub(Name))
          Found.push_back({std::move(Kernel), Name.str(), &Input, IsShared});
    }
  };
  for (const FatObject &Each : Inputs.FatObjects)
    Read(Each, /*IsShared=*/false);
  for (const OtherInput &Each : Inputs.Others)
    Read(Each, identify_magic(Each.Bytes) == file_magic::elf_shared_object);
  erase_if(Found, [&](const OtherName &Each) {
    return Defined.contains(Each.Wanted) ||
           !(HasUnseenCallers || Needed.contains(Each.Wanted));
  });
  return Found;
}

} // namespace offload
