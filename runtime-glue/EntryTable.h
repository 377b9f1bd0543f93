// The table of kernels and variables that the linker gathers from the host
// objects: the layout of one entry, and the IR that names the table's ends.

#ifndef OFFLOAD_RUNTIME_GLUE_ENTRYTABLE_H
#define OFFLOAD_RUNTIME_GLUE_ENTRYTABLE_H

#include "support/LLVM.h"
#include "llvm/Support/Endian.h"

namespace llvm {
class GlobalVariable;
class Module;
class StructType;
} // namespace llvm

namespace offload {

/// The fields of __tgt_offload_entry, in order.
enum class EntryField : uint8_t {
  Reserved,
  Version,
  Kind,
  Flags,
  Address,
  Name,
  Size,
  Data,
  AuxAddress
};

/// Those fields in a 64-bit little-endian file.
struct StoredEntry {
  llvm::support::ulittle64_t Reserved;
  llvm::support::ulittle16_t Version, Kind;
  llvm::support::ulittle32_t Flags;
  llvm::support::ulittle64_t Address, Name, Size, Data, AuxAddress;
};

/// A managed HIP variable's name belongs to a pointer. With this, it names the
/// initial value.
inline constexpr llvm::StringLiteral ManagedSuffix = ".managed";

/// The flags of a CUDA or HIP variable's entry.
enum EntryFlag : uint8_t {
  EntryGlobal = 0,
  EntryManaged = 1,
  EntrySurface = 2,
  EntryTexture = 3,
  EntryTypeMask = 7,
  EntryExtern = 0x8,
  EntryConstant = 0x10,
  EntryNormalized = 0x20,
};

/// What makes a variable's size depend on the target, although its type is the
/// same. Our compiles note these in the upper half of an entry's Data, which
/// nothing else reads. Only objects of formats 1 and 2 have the first two.
enum LayoutNote : uint8_t {
  LayoutLongDouble = 1,
  LayoutOddVector = 2,
  LayoutFlexibleArray = 4,
};
inline constexpr unsigned LayoutNoteShift = 32;

struct EntryTable {
  llvm::StructType *EntryType;
  llvm::GlobalVariable *Begin;
  llvm::GlobalVariable *End;
};

/// Emits the bounds in the way of the module's object format.
Expected<EntryTable> emitEntryTable(llvm::Module &M);

} // namespace offload

#endif
