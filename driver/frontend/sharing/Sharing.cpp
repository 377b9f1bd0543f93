#include "driver/frontend/sharing/Sharing.h"
#include "driver/frontend/ModuleBytes.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/CodeGen/CodeGenAction.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace offload {

static constexpr llvm::StringLiteral TargetAttributes[] = {"target-cpu",
                                                           "target-features"};

/// A compiler with a job's options, which reads no header and writes no file.
static std::unique_ptr<CompilerInstance>
scratchCompiler(ArrayRef<std::string> Args, DiagnosticConsumer &Listener) {
  std::unique_ptr<CompilerInstance> Compiler =
      makeCompiler(Args, llvm::vfs::getRealFileSystem(), &Listener);
  if (!Compiler)
    return nullptr;
  Compiler->getDiagnostics().setIgnoreAllWarnings(true);
  Compiler->getLangOpts().CUID.clear();
  Compiler->getPreprocessorOpts().Includes.clear();
  Compiler->getPreprocessorOpts().MacroIncludes.clear();
  Compiler->getHeaderSearchOpts().Verbose = false;
  Compiler->getDependencyOutputOpts() = {};
  CodeGenOptions &Code = Compiler->getCodeGenOpts();
  Code.LinkBitcodeFiles.clear();
  Code.PassBuilderCallbacks.clear();
  Code.DisableLLVMPasses = true;
  Code.setDebugInfo(llvm::codegenoptions::NoDebugInfo);
  return Compiler;
}

/// What each predefined macro and builtin means. The empty name holds what
/// Clang asks of the target for other reasons.
static llvm::StringMap<std::string> meanings(ArrayRef<std::string> Args) {
  IgnoringDiagConsumer Silence;
  std::unique_ptr<CompilerInstance> Compiler = scratchCompiler(Args, Silence);
  if (!Compiler || !Compiler->createTarget())
    return {};
  Compiler->createFileManager();
  Compiler->createSourceManager();
  Compiler->createPreprocessor(TU_Complete);
  Preprocessor &PP = Compiler->getPreprocessor();

  llvm::StringMap<std::string> Meanings;
  for (StringRef Line : llvm::split(PP.getPredefines(), '\n'))
    if (Line.starts_with("#define ") || Line.starts_with("#undef "))
      Meanings[Line.split(' ').second.take_until(
          [](char C) { return C == ' ' || C == '('; })] += Line;

  const TargetInfo &Target = Compiler->getTarget();
  const llvm::StringMap<bool> &Features = Target.getTargetOpts().FeatureMap;
  const Builtin::Context &Builtins = PP.getBuiltinInfo();
  llvm::StringMap<bool> Decided;
  unsigned ID = Builtin::FirstTSBuiltin;
  for (const Builtin::InfosShard &Shard : Target.getTargetBuiltins()) {
    for (size_t End = ID + Shard.Infos.size(); ID < End; ++ID) {
      auto [Known, IsNew] =
          Decided.try_emplace(Builtins.getRequiredFeatures(ID));
      if (IsNew)
        Known->second =
            Builtin::evaluateRequiredTargetFeatures(Known->first(), Features);
      if (!Known->second)
        Meanings[Builtins.getName(ID)] += "missing";
    }
  }
  for (StringRef Query : {"processor_is", "is_invocable"})
    Meanings[("__builtin_amdgcn_" + Query).str()] += Target.getTargetOpts().CPU;

  for (unsigned Fact : std::initializer_list<unsigned>{
           Target.hasFullBFloat16Type(), Target.hasBFloat16Type(),
           Target.hasFastHalfType(), Target.getMaxAtomicInlineWidth(),
           Target.getGridValue().GV_Warp_Size,
           Features.lookup("wavefrontsize32"), Features.lookup("clusters"),
           Features.lookup("gfx950-insts")})
    Meanings[""] += llvm::utostr(Fact) + " ";
  Meanings[""] += Target.getDataLayoutString();
  return Meanings;
}

Sharing::Sharing(ArrayRef<std::string> Args, ArrayRef<Peer> Peers,
                 StringRef Saved)
    : Args(Args) {
  // Three fields of its own, then each peer's obstacle, names and attributes.
  Record Kept{nullptr, unpack(Saved)};
  Trail.Script = Kept[0];
  Proved = Trail.Script.size();
  llvm::append_range(OwnAttributes, unpack(Kept[1]));
  for (StringRef Each : unpack(Kept[2])) {
    std::vector<StringRef> Words = unpack(Each);
    for (auto &Known = Trail.Derived[Words.front().str()];
         StringRef Word : llvm::drop_begin(Words))
      Known.emplace(Word);
  }
  llvm::StringMap<std::string> Own;
  if (Saved.empty() && !Peers.empty())
    Own = meanings(Args);
  for (auto [Index, Each] : llvm::enumerate(Peers)) {
    Candidate &New = Candidates.emplace_back(Each);
    if (!Saved.empty()) {
      Record Part{nullptr, unpack(Kept[Index + 3])};
      New.Obstacle = Part[0];
      New.Names.insert_range(unpack(Part[1]));
      llvm::append_range(New.Attributes, unpack(Part[2]));
      continue;
    }
    llvm::StringMap<std::string> Theirs = meanings(Each.Args);
    for (const llvm::StringMap<std::string> *Side : {&Own, &Theirs})
      for (StringRef Name : Side->keys())
        if (Own.lookup(Name) != Theirs.lookup(Name))
          New.Names.insert(Name);
    if (Own.empty() || New.Names.contains(""))
      New.Obstacle = "their types or wavefronts differ";
  }
}

std::string Sharing::save() const {
  Strings Derived;
  for (const auto &[Name, Words] : Trail.Derived) {
    std::vector<StringRef> Parts = {Name};
    llvm::append_range(Parts, Words);
    Derived.push_back(pack(Parts));
  }
  Strings Fields = {Trail.Script, packStrings(OwnAttributes),
                    packStrings(Derived)};
  for (const Candidate &Each : Candidates)
    Fields.push_back(
        pack({Each.Obstacle, pack(llvm::to_vector(Each.Names.keys())),
              packStrings(Each.Attributes)}));
  return packStrings(Fields);
}

void Sharing::watch(Preprocessor &PP) {
  llvm::StringSet<> Names;
  for (const Candidate &Each : Candidates)
    if (Each.Obstacle.empty())
      Names.insert_range(Each.Names.keys());
  if (!Names.empty())
    watchArchNames(PP, Names, Trail);
}

namespace {

struct ProbeAction : EmitLLVMOnlyAction {
  /// The first macro that the script defines again in another way. Clang's own
  /// warning passes over those that have been pushed.
  std::string Redefined;

  bool BeginSourceFileAction(CompilerInstance &Compiler) override {
    struct Watch : PPCallbacks {
      Watch(Preprocessor &PP, std::string &First) : PP(PP), First(First) {}
      void MacroDefined(const Token &Name, const MacroDirective *New) override {
        const MacroDirective *Old = New->getPrevious();
        if (First.empty() && Old && Old->isDefined() &&
            PP.getSourceManager().isWrittenInMainFile(Name.getLocation()) &&
            !New->getMacroInfo()->isIdenticalTo(*Old->getMacroInfo(), PP,
                                                false))
          First = PP.getSpelling(Name);
      }
      Preprocessor &PP;
      std::string &First;
    };
    Preprocessor &PP = Compiler.getPreprocessor();
    PP.addPPCallbacks(std::make_unique<Watch>(PP, Redefined));
    return EmitLLVMOnlyAction::BeginSourceFileAction(Compiler);
  }
};

} // namespace

/// Compiles a small function and then \p Script. Returns the function's target
/// attributes, followed by the module without them.
static Expected<Strings> probe(ArrayRef<std::string> Args, StringRef Script) {
  std::string Text =
      ("extern \"C\" __attribute__((device)) void probe() {}\n" + Script).str();
  TextDiagnosticBuffer Said;
  std::unique_ptr<CompilerInstance> Compiler = scratchCompiler(Args, Said);
  FrontendInputFile &Input = Compiler->getFrontendOpts().Inputs.front();
  Input = {llvm::MemoryBufferRef(Text, "probe"), Input.getKind()};
  ProbeAction Action;
  Compiler->ExecuteAction(Action);
  if (!Action.Redefined.empty())
    return createStringError(Action.Redefined + " differs, and is used");
  if (Said.err_begin() != Said.err_end())
    return createStringError(StringRef(Said.err_begin()->second).trim('"'));
  std::unique_ptr<llvm::Module> M = Action.takeModule();
  llvm::Function *Probe = M ? M->getFunction("probe") : nullptr;
  if (!Probe)
    return createStringError("a trial compile failed");
  Strings Result;
  for (StringRef Name : TargetAttributes) {
    Result.emplace_back(Probe->getFnAttribute(Name).getValueAsString());
    Probe->removeFnAttr(Name);
  }
  Result.push_back(digestOf(saveModule(*M)));
  return Result;
}

bool Sharing::prove() {
  bool Any = false;
  for (Candidate &Each : Candidates) {
    for (const auto &[Name, Place] : Trail.Uses)
      if (Each.Obstacle.empty() && Name.empty())
        Each.Obstacle = "the directive at " + Place + " cannot be followed";
      else if (Each.Obstacle.empty() && Each.Names.contains(Name))
        Each.Obstacle = Name + " is used at " + Place;
    if (Each.Obstacle.empty() &&
        (Each.Attributes.empty() || Trail.Script.size() > Proved)) {
      Error Failure =
          probe(Each.Who.Args, Trail.Script).moveInto(Each.Attributes);
      if (!Failure && OwnAttributes.empty())
        Failure = probe(Args, "").moveInto(OwnAttributes);
      if (Failure)
        Each.Obstacle = toString(std::move(Failure));
      else if (Each.Attributes.back() != OwnAttributes.back())
        Each.Obstacle = "their code differs in more than the processor";
    }
    Any |= Each.Obstacle.empty();
  }
  return Any;
}

Expected<std::string> Sharing::handOver(llvm::Module &M, const Candidate &To,
                                        unsigned Warnings) const {
  std::vector<llvm::Function *> Targeted;
  for (llvm::Function &F : M) {
    if (llvm::none_of(TargetAttributes,
                      [&](StringRef Name) { return F.hasFnAttribute(Name); }))
      continue;
    for (auto [Name, Own] : llvm::zip(TargetAttributes, OwnAttributes))
      if (F.getFnAttribute(Name).getValueAsString() != Own)
        return createStringError("'" + F.getName() +
                                 "' has a target of its own");
    Targeted.push_back(&F);
  }
  auto Retarget = [&](ArrayRef<std::string> Values) {
    for (llvm::Function *F : Targeted) {
      for (auto [Name, Value] : llvm::zip(TargetAttributes, Values)) {
        F->removeFnAttr(Name);
        if (!Value.empty())
          F->addFnAttr(Name, Value);
      }
    }
  };
  Retarget(To.Attributes);
  std::string Saved = saveModule(M);
  Retarget(OwnAttributes);
  return pack({Saved, llvm::utostr(Warnings)});
}

} // namespace offload
