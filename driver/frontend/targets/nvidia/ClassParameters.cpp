// A class with its own copy constructor or destructor must be passed as a
// pointer to the caller's temporary, and nvcc does so. For NVIDIA's GPUs, Clang
// has LLVM copy its bytes as well, so an object that points into itself breaks.

#include "driver/frontend/repairs/SourceRepair.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/CodeGen/CodeGenABITypes.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace offload {
namespace {

class ClassParameters : public SourceRepair {
  ASTMutationListener *GetASTMutationListener() override { return this; }
  void CompletedTagDefinition(const TagDecl *Completed) override {
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Completed);
        Class && !Class->isDependentContext())
      Classes.push_back(Class);
  }
  void afterModule(CodeGenerator &Generator, llvm::Module &M) override;

  std::vector<const CXXRecordDecl *> Classes;
};

} // namespace

/// Clang calls its type for ns::Box<int> something like "class.ns::Box.12".
static StringRef plainNameOf(const llvm::StructType &Record) {
  StringRef Name = Record.getName().split('.').second;
  return Name.substr(Name.rfind(':') + 1).split('.').first;
}

void ClassParameters::afterModule(CodeGenerator &Generator, llvm::Module &M) {
  llvm::StringMap<std::vector<const CXXRecordDecl *>> ByName;
  for (const CXXRecordDecl *Each : Classes)
    if (!Each->canPassInRegisters() && !Each->isInvalidDecl())
      ByName[Each->getIdentifier() ? Each->getName()
             : Each->getTypedefNameForAnonDecl()
                 ? Each->getTypedefNameForAnonDecl()->getName()
                 : "anon"]
          .push_back(Each);
  llvm::DenseSet<const llvm::Type *> ByPointer;
  auto Repair = [&](auto &Site) {
    if (Site.getCallingConv() == llvm::CallingConv::PTX_Kernel)
      return;
    for (unsigned Index = 0; Index < Site.arg_size(); ++Index) {
      const auto *Record = dyn_cast_or_null<llvm::StructType>(
          Site.getAttributes().getParamByValType(Index));
      if (!Record || Record->isLiteral())
        continue;
      for (const CXXRecordDecl *Each :
           std::exchange(ByName[plainNameOf(*Record)], {}))
        ByPointer.insert(CodeGen::convertTypeForMemory(
            Generator.CGM(), Each->getASTContext().getCanonicalTagType(Each)));
      if (ByPointer.contains(Record))
        Site.removeParamAttr(Index, llvm::Attribute::ByVal);
    }
  };
  for (llvm::Function &F : M) {
    // Clang declares a kernel of another source as a plain function.
    const Decl *Source = Generator.GetDeclForMangledName(F.getName());
    if (!Source || !Source->hasAttr<CUDAGlobalAttr>())
      Repair(F);
    for (llvm::Instruction &Each : llvm::instructions(F))
      if (auto *Call = dyn_cast<llvm::CallBase>(&Each))
        Repair(*Call);
  }
}

OwnedRepair classParameters() { return std::make_unique<ClassParameters>(); }

} // namespace offload
