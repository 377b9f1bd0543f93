#include "driver/frontend/preamble/Preamble.h"
#include "driver/frontend/preamble/PreambleTrimming.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTReader.h"

using namespace clang;

namespace offload {
namespace {

struct DependencyWriter : DependencyFileGenerator {
  using DependencyFileGenerator::DependencyFileGenerator;
  void attachToASTReader(ASTReader &) override {}
};

enum DeclarationList : uint8_t {
  UsedByHost,
  ExternalUsedByHost,
  UsedByDevice,
  UnusedFields,
  /// Of va_list's class, which each compile declares anew.
  ImplicitMembers,
  /// Functions that would get a diagnostic if code were made for them.
  Unsound,
  DeclarationLists
};

} // namespace

static constexpr llvm::StringLiteral ImagePath =
    "/<offload-clang-preamble>.pch";

std::shared_ptr<DependencyCollector>
collectDependencies(CompilerInstance &Compiler, ArrayRef<StringRef> First) {
  DependencyOutputOptions &Options = Compiler.getDependencyOutputOpts();
  auto Writer = std::make_shared<DependencyWriter>(Options);
  if (std::exchange(Options.OutputFile, "").empty())
    return Writer;
  for (StringRef Path : First)
    Writer->maybeAddDependency(llvm::sys::path::remove_leading_dotslash(Path),
                               /*FromModule=*/false, /*IsSystem=*/false,
                               /*IsModuleFile=*/false, /*IsMissing=*/false);
  Compiler.addDependencyCollector(Writer);
  return Writer;
}

std::string
saveDeclarations(Sema &Parsed,
                 llvm::function_ref<uint64_t(const Decl *)> NumberOf) {
  Strings Lists(DeclarationLists);
  auto Save = [&](DeclarationList List, const auto &Declarations) {
    for (const Decl *Each : Declarations)
      Lists[List] += llvm::utostr(NumberOf(Each)) + " ";
  };
  Save(UsedByHost, Parsed.Context.CUDADeviceVarODRUsedByHost);
  Save(ExternalUsedByHost, Parsed.Context.CUDAExternalDeviceDeclODRUsedByHost);
  Save(UsedByDevice, Parsed.Context.CUDAImplicitHostDeviceFunUsedByDevice);
  Save(UnusedFields, Parsed.UnusedPrivateFields);
  if (const auto *Tag =
          dyn_cast_or_null<CXXRecordDecl>(Parsed.Context.VaListTagDecl))
    Save(ImplicitMembers, Tag->methods());
  for (const auto &[Function, Deferred] : Parsed.DeviceDeferredDiags)
    if (Function &&
        llvm::any_of(Deferred, [&](const PartialDiagnosticAt &Each) {
          return !Parsed.Diags.isIgnored(Each.second.getDiagID(), Each.first);
        }))
      Save(Unsound, std::array<const Decl *, 1>{Function});
  return packStrings(Lists);
}

void configurePreamble(CompilerInstance &Compiler, ArrayRef<StringRef> Fields) {
  auto Image = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  Image->addFileNoOwn(ImagePath, 0, {Fields[ImageField], ImagePath});
  struct Overlay : llvm::vfs::ProxyFileSystem {
    Overlay(offload::FileSystem Base, offload::FileSystem Image)
        : ProxyFileSystem(std::move(Base)), Image(std::move(Image)) {}
    llvm::vfs::FileSystem &holder(const Twine &Path) {
      return Path.str() == ImagePath ? *Image : getUnderlyingFS();
    }
    llvm::ErrorOr<llvm::vfs::Status> status(const Twine &Path) override {
      return holder(Path).status(Path);
    }
    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
    openFileForRead(const Twine &Path) override {
      return holder(Path).openFileForRead(Path);
    }
    offload::FileSystem Image;
  };
  Compiler.setVirtualFileSystem(llvm::makeIntrusiveRefCnt<Overlay>(
      Compiler.getVirtualFileSystemPtr(), Image));

  // The cache has checked the files by content, and the options are the same.
  PreprocessorOptions &Options = Compiler.getPreprocessorOpts();
  Options.ImplicitPCHInclude = ImagePath;
  Options.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
  Options.Macros.clear();
  Options.Includes.clear();
  Options.MacroIncludes.clear();

  std::vector<StringRef> Dependencies = unpack(Fields[DependenciesField]);
  Dependencies.insert(Dependencies.begin(),
                      Compiler.getFrontendOpts().Inputs.front().getFile());
  collectDependencies(Compiler, Dependencies);
}

static std::vector<Decl *> load(CompilerInstance &Compiler, StringRef Numbers) {
  ASTReader &Reader = *Compiler.getASTReader();
  serialization::ModuleFile &Image =
      Reader.getModuleManager().getPrimaryModule();
  std::vector<Decl *> Loaded;
  for (StringRef Text : llvm::split(Numbers, ' '))
    // A declaration that nothing refers to has not been written, and has no
    // number.
    if (uint64_t Number = 0; llvm::to_integer(Text, Number) && Number)
      Loaded.push_back(
          Reader.GetLocalDecl(Image, LocalDeclID::get(Reader, Image, Number)));
  return Loaded;
}

/// Sema would declare again, and in conflict, one that a lookup finds but that
/// the class does not know it has.
static void addMember(NamedDecl &Member) {
  DeclContext &Class = *Member.getDeclContext();
  if (llvm::is_contained(Class.lookup(Member.getDeclName()), &Member))
    Class.addHiddenDecl(&Member);
}

static void restore(CompilerInstance &Compiler, Sema &Into, StringRef Saved) {
  std::vector<StringRef> Lists = unpack(Saved);
  for (auto [List, Numbers] : llvm::enumerate(Lists)) {
    for (Decl *Each : load(Compiler, Numbers)) {
      ASTContext &Context = Into.Context;
      if (List == UsedByHost)
        Context.CUDADeviceVarODRUsedByHost.insert(cast<VarDecl>(Each));
      else if (List == ExternalUsedByHost)
        Context.CUDAExternalDeviceDeclODRUsedByHost.insert(
            cast<ValueDecl>(Each));
      else if (List == UsedByDevice)
        Context.CUDAImplicitHostDeviceFunUsedByDevice.insert(
            cast<FunctionDecl>(Each));
      else if (List == UnusedFields)
        Into.UnusedPrivateFields.insert(cast<NamedDecl>(Each));
      else if (List == ImplicitMembers)
        addMember(*cast<NamedDecl>(Each));
      else // Any error will do: the plain path then finds the right one.
        Into.DeviceDeferredDiags[cast<FunctionDecl>(Each)].emplace_back(
            Each->getLocation(), Into.PDiag(diag::err_cuda_nonstatic_constdev));
    }
  }
}

namespace {

class PreambleConsumer : public MultiplexConsumer {
public:
  PreambleConsumer(CompilerInstance &Compiler, ArrayRef<StringRef> Fields,
                   offload::Consumers Inner)
      : MultiplexConsumer(std::move(Inner)), Compiler(Compiler),
        Fields(Fields) {}

  void Initialize(ASTContext &Context) override {
    MultiplexConsumer::Initialize(Context);
    Ordered.insert_range(load(Compiler, Fields[OrderedField]));
    if (uint32_t Counter = 0; llvm::to_integer(Fields[CounterField], Counter))
      Compiler.getPreprocessor().setCounterValue(Counter);
  }

  /// These come in the order of loading, so the ordered ones are held back.
  void HandleInterestingDecl(DeclGroupRef Group) override {
    if (!Ordered.contains(Group.getSingleDecl()))
      MultiplexConsumer::HandleInterestingDecl(Group);
  }

  void InitializeSema(Sema &Into) override {
    MultiplexConsumer::InitializeSema(Into);
    for (Decl *Each : Ordered)
      MultiplexConsumer::HandleTopLevelDecl(DeclGroupRef(Each));
    restore(Compiler, Into, Fields[DeclarationsField]);
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *Each : Group)
      recallRoot(Compiler.getSema(), Each);
    return MultiplexConsumer::HandleTopLevelDecl(Group);
  }

private:
  CompilerInstance &Compiler;
  ArrayRef<StringRef> Fields;
  llvm::SetVector<Decl *> Ordered;
};

} // namespace

std::unique_ptr<ASTConsumer> preambleConsumer(CompilerInstance &Compiler,
                                              ArrayRef<StringRef> Fields,
                                              unsigned Size, Consumers Inner) {
  Compiler.getPreprocessor().setSkipMainFilePreamble(Size,
                                                     /*StartOfLine=*/true);
  // A file keeps the name by which the source manager first hears of it.
  for (StringRef Path : unpack(Fields[SpellingsField]))
    if (OptionalFileEntryRef File =
            Compiler.getFileManager().getOptionalFileRef(Path))
      Compiler.getSourceManager().setFileIsTransient(*File);
  return std::make_unique<PreambleConsumer>(Compiler, Fields, std::move(Inner));
}

} // namespace offload
