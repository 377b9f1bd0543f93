#include "driver/frontend/internals/DebugFileSwap.h"
#include "driver/frontend/Shortcuts.h"
#include "clang/Basic/SourceManager.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MD5.h"

namespace clang::CodeGen {
// libclang-cpp exports this member, but its header is not installed.
// NOLINTNEXTLINE(misc-use-internal-linkage)
class CGDebugInfo {
public:
  llvm::DIFile *getOrCreateFile(SourceLocation);
};
} // namespace clang::CodeGen

using namespace llvm;

namespace offload {

/// Other nodes refer to it by its address, so it is changed where it is.
static bool rename(DIFile &File, StringRef Name, StringRef Text) {
  StringRef Folder = File.getFilename();
  if (!Folder.consume_back(PlaceholderName) || File.getSource() ||
      (File.Checksum && File.Checksum->Kind != DIFile::CSK_MD5))
    return false;
  LLVMContext &Context = File.getContext();
  File.eraseFromStore();
  File.setOperand(0, MDString::get(Context, (Folder + Name).str()));
  if (File.Checksum) {
    File.Checksum->Value =
        MDString::get(Context, MD5::hash(arrayRefFromStringRef(Text)).digest());
    File.setOperand(2, File.Checksum->Value);
  }
  return File.uniquify() == &File;
}

Refusal swapDebugFile(clang::CompilerInstance &Compiler,
                      clang::CodeGenerator &Generator) {
  clang::CodeGen::CGDebugInfo *Describer = Generator.getCGDebugInfo();
  if (!Describer)
    return std::nullopt;
  // Clang names the main file in two ways: for the unit, and for code that has
  // no place in the source.
  SmallSetVector<DIFile *, 2> Files;
  for (DICompileUnit *Unit : Generator.GetModule()->debug_compile_units())
    Files.insert(Unit->getFile());
  Files.insert(Describer->getOrCreateFile({}));

  const clang::CodeGenOptions &Code = Compiler.getCodeGenOpts();
  StringRef Source = Compiler.getFrontendOpts().Inputs.front().getFile();
  StringRef Name = sys::path::filename(Source);
  // A prefix map that ends within the name would not have met the placeholder.
  bool IsPlain = Code.MainFileName == Name;
  for (const auto &[From, To] : Code.DebugPrefixMap) {
    StringRef Tail = StringRef(From).substr(From.rfind('/') + 1);
    StringRef Folder = StringRef(From).drop_back(Tail.size());
    for (StringRef Path :
         {Source.drop_back(Name.size()),
          Files.front()->getFilename().drop_back(PlaceholderName.size())})
      IsPlain &= Tail.empty() || !Name.starts_with(Tail) ||
                 sys::path::remove_leading_dotslash(Path) !=
                     sys::path::remove_leading_dotslash(Folder);
  }

  const clang::SourceManager &Sources = Compiler.getSourceManager();
  StringRef Text = Sources.getBufferData(Sources.getMainFileID());
  if (IsPlain &&
      all_of(Files, [&](DIFile *Each) { return rename(*Each, Name, Text); }))
    return std::nullopt;
  return decline("debug information names the source in another way");
}

} // namespace offload
