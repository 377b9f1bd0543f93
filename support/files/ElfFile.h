// A 64-bit little-endian ELF file, which is what the GPUs and their hosts use.
// It is checked once when opened, so that reading its parts cannot fail.

#ifndef OFFLOAD_SUPPORT_FILES_ELFFILE_H
#define OFFLOAD_SUPPORT_FILES_ELFFILE_H

#include "support/LLVM.h"
#include "llvm/Object/ELF.h"

namespace offload {

class ElfFile {
public:
  using Section = llvm::object::ELF64LE::Shdr;
  using Sym = llvm::object::ELF64LE::Sym;
  using Relocation = llvm::object::ELF64LE::Rela;

  static bool recognizes(StringRef Bytes);
  static Expected<ElfFile> open(StringRef Bytes);

  const llvm::object::ELF64LE::Ehdr &header() const { return File.getHeader(); }
  /// Empty if they are damaged.
  ArrayRef<llvm::object::ELF64LE::Phdr> segments() const;
  bool isRelocatable() const;
  ArrayRef<Section> sections() const { return Sections; }
  /// The static symbols, or the dynamic ones if it is stripped.
  ArrayRef<Sym> symbols() const { return Symbols; }
  /// The same file, as if it were stripped.
  ElfFile stripped() const;

  /// Names may share their ends, so a small file could have a vast amount of
  /// them. Call this before copying all the names of a file from anywhere.
  Error checkNames() const;
  StringRef name(const Section &Header) const;
  StringRef name(const Sym &Symbol) const;
  /// Empty if it takes no room in the file.
  StringRef contents(const Section &Header) const;
  /// Empty if it is not within its section.
  StringRef contents(const Sym &Symbol) const;
  const Section *findSection(StringRef Name) const;
  /// Null if it is undefined, absolute or common.
  const Section *sectionOf(const Sym &Symbol) const;
  /// The extended section index of \p Symbol, or null if there are none.
  const llvm::object::ELF64LE::Word *extendedIndex(const Sym &Symbol) const;
  const Sym &symbolOf(const Relocation &Place) const;
  /// The string that a pointer in an object refers to. Empty if it is
  /// elsewhere.
  StringRef stringOf(const Relocation &Pointer) const;

  /// Calls \p Visit with each relocation that \p Wanted accepts the target
  /// section of. That is null for the dynamic relocations of a linked file.
  Error forEachRelocation(
      llvm::function_ref<bool(const Section *)> Wanted,
      llvm::function_ref<void(const Section *, const Relocation &)> Visit)
      const;

  /// Lets \p Keep change or drop each relocation of \p Target, in place, or of
  /// every section if that is null. Packed
  /// ones are left alone. The file must be writable, as for edit().
  void editRelocations(const Section *Target,
                       llvm::function_ref<bool(Relocation &)> Keep) const;

  /// A part of a file that was opened on the caller's own, writable bytes.
  template <class Part> static Part &edit(const Part &Piece) {
    return const_cast<Part &>(Piece);
  }

private:
  explicit ElfFile(llvm::object::ELF64LEFile File) : File(std::move(File)) {}
  Error readTables();
  Expected<std::vector<Relocation>> relocations(const Section &Header) const;

  llvm::object::ELF64LEFile File;
  ArrayRef<Section> Sections;
  ArrayRef<Sym> Symbols;
  ArrayRef<llvm::object::ELF64LE::Word> ExtendedIndexes;
  StringRef SectionNames, SymbolNames;
};

/// The text up to the first zero at or after \p Offset.
StringRef stringAt(StringRef Table, uint64_t Offset);

} // namespace offload

#endif
