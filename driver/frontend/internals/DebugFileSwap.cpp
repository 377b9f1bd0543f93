#include "driver/frontend/internals/DebugFileSwap.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/Builtins.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"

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

/// Clang names the main file in two ways: for the unit, and for code that has
/// no place in the source. Those may be one node.
static SmallSetVector<DIFile *, 2> mainFiles(clang::CodeGenerator &Generator) {
  SmallSetVector<DIFile *, 2> Files;
  for (DICompileUnit *Unit : Generator.GetModule()->debug_compile_units())
    Files.insert(Unit->getFile());
  Files.insert(Generator.getCGDebugInfo()->getOrCreateFile({}));
  return Files;
}

/// Other nodes refer to it by its address, so it is changed where it is.
static bool makeLike(DIFile &File, const DIFile &Model) {
  if (Model.getSource() || bool(File.Checksum) != bool(Model.Checksum))
    return false;
  auto Copy = [&](StringRef Text) {
    return Text.empty() ? nullptr : MDString::get(File.getContext(), Text);
  };
  File.eraseFromStore();
  File.setOperand(0, Copy(Model.getFilename()));
  File.setOperand(1, Copy(Model.getDirectory()));
  if (File.Checksum) {
    File.Checksum->Value = Copy(Model.getChecksum()->Value);
    File.setOperand(2, File.Checksum->Value);
  }
  return File.uniquify() == &File;
}

Attempt<> swapDebugFile(clang::CompilerInstance &Compiler,
                        clang::CodeGenerator &Generator) {
  if (!Generator.getCGDebugInfo())
    return Success();
  // A second code generator, which gets no code, shows what Clang calls the
  // source. It shares no declaration with the first.
  clang::LangOptions Language = Compiler.getLangOpts();
  Language.OpenMP = 0;
  clang::IdentifierTable Words;
  clang::SelectorTable Selectors;
  clang::Builtin::Context Builtins;
  auto Tree = makeIntrusiveRefCnt<clang::ASTContext>(
      Language, Compiler.getSourceManager(), Words, Selectors, Builtins,
      clang::TU_Complete);
  Tree->InitBuiltinTypes(Compiler.getTarget(), Compiler.getAuxTarget());
  LLVMContext Scratch;
  std::unique_ptr<clang::CodeGenerator> Model =
      clang::CreateLLVMCodeGen(Compiler, "", Scratch);
  Model->Initialize(*Tree);

  SmallSetVector<DIFile *, 2> Old = mainFiles(Generator),
                              New = mainFiles(*Model);
  if (!equal(Old, New,
             [](DIFile *File, DIFile *Like) { return makeLike(*File, *Like); }))
    return decline("debug information names the source in another way");
  return Success();
}

} // namespace offload
