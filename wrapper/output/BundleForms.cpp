#include "wrapper/output/BundleForms.h"
#include "wrapper/inputs/ObjectSections.h"
#include "wrapper/output/ObjectCopy.h"
#include "llvm/BinaryFormat/Magic.h"

using namespace llvm;

namespace offload {

using Entries = std::vector<BundleEntry>;

static bool isObject(StringRef Bytes) {
  return is_contained({file_magic::elf_relocatable, file_magic::coff_object},
                      identify_magic(Bytes));
}

/// The host's own section has one byte, which stands for the object.
static Expected<std::string> writeIntoObject(StringRef Host,
                                             ArrayRef<BundleEntry> All) {
  ObjectEdits Edits;
  for (const BundleEntry &Entry : All)
    Edits.ExcludedSections.emplace_back(BundleMagic.str() + Entry.ID,
                                        Entry.isHost() ? StringRef("", 1)
                                                       : Entry.Bytes);
  return copyObject(Host, Edits);
}

Expected<std::string> writeAnyBundle(ArrayRef<BundleEntry> All,
                                     const BundleForm &Form) {
  for (const BundleEntry &Entry : All)
    if (Form.Comment.empty() && Form.MayBeObject && Entry.isHost() &&
        isObject(Entry.Bytes))
      return writeIntoObject(Entry.Bytes, All);
  std::string Bundle = Form.Comment.empty()
                           ? writeBundle(All, Form.Alignment)
                           : writeTextBundle(All, Form.Comment);
  if (Form.IsCompressed)
    return compressBundle(Bundle, Form.Level, Form.Version);
  return Bundle;
}

static Expected<Entries> readFromObject(StringRef Object, FileBytes &Memory) {
  Entries Found = readObjectSections(Object, Memory).Bundled;
  ObjectEdits Edits;
  for (const BundleEntry &Entry : Found)
    Edits.RemovedSections.push_back(BundleMagic.str() + Entry.ID);
  for (BundleEntry &Entry : Found) {
    if (Entry.Bytes != StringRef("", 1))
      continue;
    Expected<std::string> Host = copyObject(Object, Edits);
    if (!Host)
      return Host.takeError();
    Entry.Bytes = Memory.keep(*Host);
  }
  return Found;
}

Expected<Entries> readAnyBundle(StringRef Bytes, StringRef Comment,
                                FileBytes &Memory) {
  if (isCompressedBundle(Bytes)) {
    Expected<std::string> Plain = decompressBundle(Bytes);
    if (!Plain)
      return Plain.takeError();
    Bytes = Memory.keep(*Plain);
  }
  if (Bytes.starts_with(BundleMagic))
    return readBundle(Bytes);
  if (isObject(Bytes))
    return readFromObject(Bytes, Memory);
  return Comment.empty() ? Entries() : readTextBundle(Bytes, Comment);
}

} // namespace offload
