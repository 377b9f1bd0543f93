// Precompiles leading includes. Code is generated alongside, as in a plain
// compile, and then again from the result: a preamble is good only if both
// give the same module.

#include "driver/frontend/ModuleBytes.h"
#include "driver/frontend/SourceWatch.h"
#include "driver/frontend/preamble/Preamble.h"
#include "driver/frontend/preamble/PreambleTrimming.h"
#include "driver/frontend/repairs/VariableOrder.h"
#include "driver/frontend/sharing/Sharing.h"
#include "clang/AST/Attr.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace offload {

/// Why a declaration in \p Scope, or in a namespace in it, rules a preamble
/// out.
static std::string obstacleIn(const DeclContext &Scope) {
  for (const Decl *Each : Scope.decls()) {
    // The counter that numbers such lambdas would start again.
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Each);
        Class && Class->isLambda() && !Class->getLambdaContextDecl() &&
        !Class->isDependentContext())
      return "it has a lambda at namespace scope";
    if (const auto *Variable = dyn_cast<VarDecl>(Each);
        Variable && Variable->hasInit() &&
        Variable->hasAttr<TypeTagForDatatypeAttr>())
      return "Clang does not precompile its type tags";
    if (isa<NamespaceDecl, LinkageSpecDecl>(Each))
      if (std::string Inner = obstacleIn(*cast<DeclContext>(Each));
          !Inner.empty())
        return Inner;
  }
  return "";
}

static std::string obstacleIn(Sema &Parsed) {
  if (Parsed.VisContext || !Parsed.PragmaAttributeStack.empty() ||
      Parsed.AlignPackStack.hasValue() ||
      !Parsed.ExtnameUndeclaredIdentifiers.empty() ||
      !Parsed.WeakTopLevelDecl.empty() || !Parsed.Context.SectionInfos.empty())
    return "a pragma or a section in it reaches into the rest of the source";
  return obstacleIn(*Parsed.Context.getTranslationUnitDecl());
}

namespace {

class ImageWriter : public PCHGenerator {
public:
  ImageWriter(CompilerInstance &Compiler, BuiltPreamble &Into,
              std::string &Obstacle)
      : PCHGenerator(Compiler.getPreprocessor(), Compiler.getModuleCache(), "",
                     "", std::make_shared<PCHBuffer>(),
                     Compiler.getCodeGenOpts(), {},
                     /*AllowASTWithErrors=*/false,
                     /*IncludeTimestamps=*/false),
        Compiler(Compiler), Image(Into.Image), Fields(Into.Rest),
        Obstacle(Obstacle) {}

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    llvm::for_each(Group, [&](const Decl *Each) { see(Each); });
    return true;
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *Each) override {
    see(Each);
  }

  // It is only for images that extend another.
  ASTMutationListener *GetASTMutationListener() override { return nullptr; }

  void HandleTranslationUnit(ASTContext &Context) override {
    Sema &Parsed = Compiler.getSema();
    Obstacle = obstacleIn(Parsed);
    if (!Obstacle.empty() || Compiler.getDiagnostics().hasErrorOccurred())
      return;
    forgetDiscardableRoots(Parsed);
    Instantiations Taken = takeLibraryInstantiations(Parsed);
    // Pages that are never written cost nothing, and growing would copy.
    getPCH().reserve(Context.getASTAllocatedMemory());
    PCHGenerator::HandleTranslationUnit(Context);
    Fields[DeclarationsField] = saveDeclarations(Parsed, [&](const Decl *Each) {
      return getWriter().getDeclID(Each).getRawValue();
    });
    for (auto [Each, WasAwaited] : Seen)
      if (WasAwaited || isa<FileScopeAsmDecl>(Each) ||
          Context.DeclMustBeEmitted(Each))
        Fields[OrderedField] +=
            llvm::utostr(getWriter().getDeclID(Each).getRawValue()) + " ";
    Fields[CounterField] = llvm::utostr(getPreprocessor().getCounterValue());
    Image = std::move(getPCH());

    const SourceManager &Sources = Context.getSourceManager();
    Strings Spellings;
    for (const auto &[File, Content] :
         llvm::make_range(Sources.fileinfo_begin(), Sources.fileinfo_end()))
      if (StringRef Name = Content->OrigEntry->getName();
          !Name.ends_with(PreambleFile) &&
          (!Name.starts_with("/") || Name.contains("/./") ||
           Name.contains("//")))
        Spellings.emplace_back(Name);
    Fields[SpellingsField] = packStrings(Spellings);
    performOnly(Parsed, Taken);
  }

private:
  void see(const Decl *Each) {
    if (!isa<NamespaceDecl, LinkageSpecDecl>(Each))
      return Seen.push_back({Each, isa<FunctionDecl, VarDecl>(Each) &&
                                       Each->getPreviousDecl() &&
                                       Each->isUsed()});
    for (const Decl *Member : cast<DeclContext>(Each)->decls())
      see(Member);
  }

  /// Each declaration, and whether earlier code may have been waiting for it.
  SmallVector<std::pair<const Decl *, bool>> Seen;
  CompilerInstance &Compiler;
  SmallVector<char, 0> &Image;
  Strings &Fields;
  std::string &Obstacle;
};

/// Parses the leading includes, and keeps a digest of their code.
class PrefixAction : public ASTFrontendAction {
public:
  /// Makes the consumer, given the code generator.
  using Maker = llvm::function_ref<std::unique_ptr<ASTConsumer>(Consumers)>;
  explicit PrefixAction(Maker Make) : Make(Make) {}

  Digest Code;

private:
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef Name) override {
    std::unique_ptr<CodeGenerator> Made =
        CreateLLVMCodeGen(Compiler, Name, Context);
    Generator = Made.get();
    Consumers Inner;
    Inner.push_back(variableOrderer(*Generator));
    Inner.push_back(std::move(Made));
    return Make(std::move(Inner));
  }

  void EndSourceFileAction() override {
    if (llvm::Module *M = Generator->GetModule())
      Code = digestOf(saveModule(*M));
  }

  Maker Make;
  llvm::LLVMContext Context;
  CodeGenerator *Generator = nullptr;
};

/// Counts remarks and notes too.
struct Counter : DiagnosticConsumer {
  void HandleDiagnostic(DiagnosticsEngine::Level, const Diagnostic &) override {
    ++NumWarnings;
  }
};

} // namespace

static std::unique_ptr<CompilerInstance>
prefixCompiler(ArrayRef<std::string> Args, const FileSystem &Files,
               DiagnosticConsumer &Listener, StringRef Path, StringRef Text) {
  std::unique_ptr<CompilerInstance> Compiler =
      makeCompiler(Args, Files, &Listener);
  FrontendOptions &Front = Compiler->getFrontendOpts();
  Front.Inputs.front() = {Path, Front.Inputs.front().getKind()};
  Front.DisableFree = false;
  Compiler->getPreprocessorOpts().addRemappedFile(
      Path, llvm::MemoryBuffer::getMemBufferCopy(Text, Path).release());
  Compiler->getCodeGenOpts().CudaGpuBinaryFileName.clear();
  Compiler->getCodeGenOpts().OffloadObjects.clear();
  if (!Compiler->getDependencyOutputOpts().OutputFile.empty())
    Compiler->getDependencyOutputOpts().OutputFile = "/dev/null";
  return Compiler;
}

Expected<BuiltPreamble> buildPreamble(ArrayRef<std::string> Args,
                                      StringRef Folder, StringRef Text,
                                      ArrayRef<Peer> Peers, Findings &Found) {
  SmallString<128> Path = Folder;
  llvm::sys::path::append(Path, PreambleFile);
  FileSystem Disk = llvm::vfs::getRealFileSystem();
  BuiltPreamble Built;
  Strings &Fields = Built.Rest;
  Fields.resize(PreambleFields);
  std::string Obstacle;
  Counter Said;
  Digest Parsed;
  {
    Sharing Others(Args, Peers);
    auto Compiler = prefixCompiler(
        Args, recordingFileSystem(Disk, Found.Files, {}), Said, Path, Text);
    auto Dependencies = collectDependencies(*Compiler, {});
    SourceWatch *Watch = nullptr;
    auto Start = [&](Consumers Inner) -> std::unique_ptr<ASTConsumer> {
      Preprocessor &PP = Compiler->getPreprocessor();
      auto Owned = std::make_unique<SourceWatch>(PP, Found);
      Watch = Owned.get();
      PP.addPPCallbacks(std::move(Owned));
      Others.watch(PP);
      Inner.insert(Inner.begin(),
                   std::make_unique<ImageWriter>(*Compiler, Built, Obstacle));
      return std::make_unique<MultiplexConsumer>(std::move(Inner));
    };
    PrefixAction Action(Start);
    Compiler->ExecuteAction(Action);
    if (Said.getNumWarnings() || !Watch)
      return createStringError("its headers have diagnostics");
    for (const std::string &Why :
         {Obstacle, Watch->NoPreamble, Found.Files.Doubt})
      if (!Why.empty())
        return createStringError(Why);
    Parsed = Action.Code;

    Strings Headers = Dependencies->getDependencies().vec();
    llvm::erase_if(Headers,
                   [](StringRef Name) { return Name.ends_with(PreambleFile); });
    Fields[DependenciesField] = packStrings(Headers);
    Others.prove();
    Fields[SharingField] = Others.save();
  }

  std::vector<StringRef> Views = Built.fields();
  auto Compiler = prefixCompiler(Args, Disk, Said, Path, Text);
  configurePreamble(*Compiler, Views);
  auto Start = [&](Consumers Inner) -> std::unique_ptr<ASTConsumer> {
    return preambleConsumer(*Compiler, Views, Text.size(), std::move(Inner));
  };
  PrefixAction Action(Start);
  Compiler->ExecuteAction(Action);
  if (Said.getNumWarnings() || Parsed.empty() || Action.Code != Parsed)
    return createStringError("its headers give other code when precompiled");
  return Built;
}

} // namespace offload
