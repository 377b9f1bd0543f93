#include "runtime-glue/EntryTable.h"
#include "runtime-glue/Runtime.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace offload {

static StructType *entryType(LLVMContext &Context) {
  Type *I16 = Type::getInt16Ty(Context), *I32 = Type::getInt32Ty(Context);
  Type *I64 = Type::getInt64Ty(Context), *Ptr = PointerType::get(Context, 0);
  return StructType::create({I64, I16, I16, I32, Ptr, Ptr, I64, I64, Ptr},
                            "struct.__tgt_offload_entry");
}

/// A symbol that the linker defines. It is hidden, so that each shared
/// library walks its own table.
static GlobalVariable *declareBound(Module &M, Type *Table, const Twine &Name) {
  auto *Bound = new GlobalVariable(M, Table, /*isConstant=*/true,
                                   GlobalValue::ExternalLinkage, nullptr, Name);
  Bound->setVisibility(GlobalValue::HiddenVisibility);
  return Bound;
}

/// An empty piece of the table. Being in llvm.used, unlike llvm.compiler.used,
/// makes it a root for the linker's garbage collector: SHF_GNU_RETAIN in ELF
/// and no_dead_strip in Mach-O.
static GlobalVariable *defineAnchor(Module &M, Type *Table, const Twine &Name,
                                    const Twine &Section) {
  // Entries hold addresses, so their sections are writable until relocated.
  // Linkers keep pieces together only if they agree on that.
  bool IsConstant = M.getTargetTriple().isOSBinFormatCOFF();
  auto *Anchor =
      new GlobalVariable(M, Table, IsConstant, GlobalValue::InternalLinkage,
                         Constant::getNullValue(Table), Name);
  Anchor->setSection(Section.str());
  Anchor->setAlignment(Align(8));
  appendToUsed(M, Anchor);
  return Anchor;
}

Expected<EntryTable> emitEntryTable(Module &M) {
  StructType *Entry = entryType(M.getContext());
  Type *Table = ArrayType::get(Entry, 0);
  std::string Start = ("__start_" + EntrySection).str();
  std::string Stop = ("__stop_" + EntrySection).str();
  std::string Anchor = ("__anchor_" + EntrySection).str();

  switch (M.getTargetTriple().getObjectFormat()) {
  case Triple::ELF:
    defineAnchor(M, Table, Anchor, EntrySection);
    return EntryTable{Entry, declareBound(M, Table, Start),
                      declareBound(M, Table, Stop)};
  case Triple::MachO:
    // Mach-O pads an empty symbol to one byte, which would shift the table, so
    // this anchor is a whole entry of no kind. "\1" turns off name mangling.
    defineAnchor(M, Entry, Anchor, "__LLVM,offload_entries");
    return EntryTable{
        Entry, declareBound(M, Table, "\1section$start$__LLVM$offload_entries"),
        declareBound(M, Table, "\1section$end$__LLVM$offload_entries")};
  case Triple::COFF:
    // The linker sorts by what follows the dollar sign. Entries are in $OE.
    return EntryTable{Entry,
                      defineAnchor(M, Table, Start, EntrySection + "$OA"),
                      defineAnchor(M, Table, Stop, EntrySection + "$OZ")};
  default:
    return createStringError("cannot register device code on host '" +
                             M.getTargetTriple().str() +
                             "': it must use ELF, Mach-O or COFF");
  }
}

} // namespace offload
