#include "wrapper/select/ObviousMembers.h"
#include "runtime-glue/Runtime.h"
#include "support/files/ElfFile.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/BinaryFormat/Magic.h"

using namespace llvm;

namespace offload {
namespace {

struct Input {
  const InputObject &Object;
  ElfFile File;
  bool Certain = false, Possible = false;
};

/// A symbol that some library member defines.
struct Supply {
  SmallVector<Input *, 1> Members;
  /// The place on the line of the first object that defines it too.
  size_t FirstObject = std::numeric_limits<size_t>::max();
  bool HasOtherSource = false;
};

class Proof {
public:
  /// False if the file can sway the linker in a way that this does not follow.
  bool add(const InputObject &Object);
  void solve();
  bool orderMatters(size_t Count) const;

  std::vector<Input> Inputs;

private:
  void findSupplies();
  void follow(const Input &From, std::vector<Input *> &Changed);

  DenseMap<StringRef, Supply> Supplies;
};

} // namespace

/// Without its version.
static StringRef nameOf(const ElfFile &File, const ElfFile::Sym &Symbol) {
  return File.name(Symbol).split('@').first;
}

static auto globalsOf(const ElfFile &File) {
  return make_filter_range(File.symbols(),
                           std::mem_fn(&ElfFile::Sym::isExternal));
}

bool Proof::add(const InputObject &Object) {
  std::optional<ElfFile> File = expectedToOptional(ElfFile::open(Object.Bytes));
  if (!File || any_of(File->sections(), [](const ElfFile::Section &Header) {
        return Header.sh_type == ELF::SHT_LLVM_DEPENDENT_LIBRARIES;
      }))
    return false;
  Inputs.push_back({Object, std::move(*File)});
  return true;
}

void Proof::findSupplies() {
  for (Input &Each : Inputs)
    if (Each.Object.isOptional())
      for (const ElfFile::Sym &Symbol : globalsOf(Each.File))
        if (Symbol.isDefined()) {
          Supply &Found = Supplies[nameOf(Each.File, Symbol)];
          Found.Members.push_back(&Each);
          // Linkers differ over these.
          Found.HasOtherSource |=
              Symbol.isCommon() || Each.File.name(Symbol).contains('@');
        }
  for (const Input &Each : Inputs) {
    if (Each.Object.isOptional())
      continue;
    for (const ElfFile::Sym &Symbol : globalsOf(Each.File)) {
      auto Found = Supplies.find(nameOf(Each.File, Symbol));
      if (!Symbol.isDefined() || Found == Supplies.end())
        continue;
      Found->second.HasOtherSource = true;
      if (Each.File.isRelocatable() && !Symbol.isCommon())
        Found->second.FirstObject =
            std::min(Found->second.FirstObject, Each.Object.File);
    }
  }
}

void Proof::follow(const Input &From, std::vector<Input *> &Changed) {
  for (const ElfFile::Sym &Symbol : globalsOf(From.File)) {
    if (Symbol.isDefined() && !Symbol.isCommon())
      continue;
    auto Found = Supplies.find(nameOf(From.File, Symbol));
    if (Found == Supplies.end())
      continue;
    const auto &[Members, FirstObject, HasOtherSource] = Found->second;
    bool Demands = From.Certain && From.File.isRelocatable() &&
                   Symbol.isUndefined() &&
                   Symbol.getBinding() == ELF::STB_GLOBAL &&
                   Members.size() == 1 && !HasOtherSource;
    for (Input *Member : Members) {
      if (FirstObject < Member->Object.File)
        continue;
      bool Certain = Demands && From.Object.File <= Member->Object.File;
      if (!Member->Possible || (Certain && !Member->Certain))
        Changed.push_back(Member);
      Member->Possible = true;
      Member->Certain |= Certain;
    }
  }
}

void Proof::solve() {
  findSupplies();
  std::vector<Input *> Changed;
  for (Input &Each : Inputs)
    if (!Each.Object.isOptional()) {
      Each.Certain = Each.Possible = true;
      Changed.push_back(&Each);
    }
  // A linker looks for these by itself.
  for (StringRef Name : {"_start", "_init", "_fini"})
    for (Input *Member : Supplies.lookup(Name).Members) {
      Member->Possible = true;
      Changed.push_back(Member);
    }
  while (!Changed.empty()) {
    const Input *Next = Changed.back();
    Changed.pop_back();
    follow(*Next, Changed);
  }
}

/// Whether two members among the first \p Count inputs have different weak
/// definitions of one symbol. Those in section groups are all the same.
bool Proof::orderMatters(size_t Count) const {
  DenseSet<StringRef> Weak;
  for (const Input &Each : ArrayRef(Inputs).take_front(Count)) {
    if (!Each.Certain || !Each.Object.Lazy)
      continue;
    for (const ElfFile::Sym &Symbol : globalsOf(Each.File)) {
      const ElfFile::Section *Home = Each.File.sectionOf(Symbol);
      if (Symbol.getBinding() == ELF::STB_WEAK && Home &&
          !(Home->sh_flags & ELF::SHF_GROUP) &&
          !Each.File.name(Symbol).starts_with(EntrySymbolPrefix) &&
          !Weak.insert(Each.File.name(Symbol)).second)
        return true;
    }
  }
  return false;
}

std::optional<std::vector<size_t>> obviousMembers(const LinkLine &Line,
                                                  ArrayRef<InputObject> Objects,
                                                  ArrayRef<OtherInput> Others) {
  if (!Line.IsOrdinary || Line.AllowsDuplicates)
    return std::nullopt;
  Proof Link;
  for (const InputObject &Object : Objects)
    if (!Object.Bytes.empty() && !Link.add(Object))
      return std::nullopt;
  size_t Ours = Link.Inputs.size();
  for (const OtherInput &Other : Others) {
    bool IsScript = Other.Member.empty() &&
                    identify_magic(Other.Bytes) == file_magic::unknown;
    if (!IsScript && !Link.add(Other))
      return std::nullopt;
  }
  Link.solve();
  if (Link.orderMatters(Ours))
    return std::nullopt;

  std::vector<size_t> Taken;
  const Input *Next = Link.Inputs.data();
  for (const auto &[Index, Object] : enumerate(Objects)) {
    const Input *Found = Object.Bytes.empty() ? nullptr : Next++;
    if (Found && Found->Possible != Found->Certain)
      return std::nullopt;
    if (Found ? Found->Certain : !Object.isOptional())
      Taken.push_back(Index);
  }
  return Taken;
}

} // namespace offload
