#include "test/executor/load/Records.h"
#include "test/executor/Report.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;

namespace offload::executor {

template <class T> static T readAt(StringRef Cubin, uint64_t Offset) {
  StringRef Bytes = Cubin.substr(Offset, sizeof(T));
  if (Bytes.size() != sizeof(T))
    fail("a cubin is truncated");
  T Read;
  std::memcpy(&Read, Bytes.begin(), sizeof(T));
  return Read;
}

static std::string keyOf(StringRef Cubin) {
  auto Header = readAt<ELF::Elf64_Ehdr>(Cubin, 0);
  SHA256 Hash;
  for (uint64_t Index = 0; Index < Header.e_shnum; ++Index) {
    auto Section = readAt<ELF::Elf64_Shdr>(
        Cubin, Header.e_shoff + Index * Header.e_shentsize);
    if (Section.sh_type != ELF::SHT_NOTE && Section.sh_type != ELF::SHT_NOBITS)
      Hash.update(Cubin.substr(Section.sh_offset, Section.sh_size));
  }
  return toHex(Hash.final(), /*LowerCase=*/true);
}

static void addModules(StringRef Folder, StringRef Key, StringRef What,
                       std::vector<std::string> &Modules) {
  if (auto Ptx = MemoryBuffer::getFile(Folder + "/" + Key + ".ptx")) {
    Modules.push_back((*Ptx)->getBuffer().str());
    return;
  }
  auto Link = MemoryBuffer::getFile(Folder + "/" + Key + ".link");
  if (!Link)
    refuse(Folder + " has no record of the PTX of " + What);
  for (StringRef Rest = (*Link)->getBuffer(); !Rest.empty();) {
    auto [Line, Later] = Rest.split('\n');
    auto [InputKey, Name] = Line.split(' ');
    addModules(Folder, InputKey, ("nvlink's input " + Name).str(), Modules);
    Rest = Later;
  }
}

std::vector<std::string> recordedPtx(StringRef Folder, StringRef Cubin) {
  std::vector<std::string> Modules;
  addModules(Folder, keyOf(Cubin), "a cubin in the program", Modules);
  return Modules;
}

} // namespace offload::executor
