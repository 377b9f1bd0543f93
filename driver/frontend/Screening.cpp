// Finds the options under which a shortcut could not give the plain result.

#include "driver/frontend/OptionClasses.h"
#include "driver/frontend/Shortcuts.h"
#include "driver/frontend/repairs/UniqueNames.h"
#include "driver/frontend/targets/TargetFrontend.h"
#include "driver/toolchain/ToolOptions.h"
#include "support/files/Arguments.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Options/Options.h"
#include "llvm/Option/ArgList.h"

using namespace clang;

namespace offload {

/// The first reason for each shortcut is the one that stays.
static void add(DisabledShortcuts &Found, RulesOut Effect,
                const Twine &Reason) {
  auto Note = [&](std::string &Kept, bool Applies) {
    if (Applies && Kept.empty())
      Kept = Reason.str();
  };
  Note(Found.All, Effect == RulesOut::Everything);
  Note(Found.Preamble,
       Effect == RulesOut::Preamble || Effect == RulesOut::Parsing);
  Note(Found.Sharing,
       Effect == RulesOut::Sharing || Effect == RulesOut::Parsing);
}

static void screenNames(ArrayRef<std::string> Args, DisabledShortcuts &Found) {
  unsigned Missing = 0, Count = 0;
  SmallVector<const char *, 0> Argv = pointersTo(Args);
  for (const llvm::opt::Arg *Each : getDriverOptTable().ParseArgs(
           Argv, Missing, Count, llvm::opt::Visibility(options::CC1Option))) {
    if (Each->getOption().matches(options::OPT_INPUT))
      continue;
    StringRef Name = Each->getOption().getPrefixedName();
    const OptionClass &Class = classOf(Name);
    add(Found, Class.Effect, "'" + Name.rtrim('=') + "' " + Class.Reason);
  }
}

/// What depends on an option's value, or on its absence.
static void screenValues(CompilerInstance &Compiler, DisabledShortcuts &Found) {
  const FrontendOptions &Front = Compiler.getFrontendOpts();
  const CodeGenOptions &Code = Compiler.getCodeGenOpts();
  auto Rule = [&](bool Applies, RulesOut Effect, StringRef Reason) {
    if (Applies)
      add(Found, Effect, Reason);
  };
  bool WritesBitcode = Front.ProgramAction == frontend::EmitBC;
  Rule((!WritesBitcode && Front.ProgramAction != frontend::EmitObj &&
        Front.ProgramAction != frontend::EmitAssembly) ||
           Front.Inputs.size() != 1 ||
           (Code.DisableLLVMPasses && !WritesBitcode),
       RulesOut::Everything,
       "it makes no object, assembly or bitcode in the usual way");
  Rule(Code.BBSections.starts_with("list="), RulesOut::Everything,
       "an option names another file to read");
  Rule(Compiler.getDiagnosticOpts().getFormat() == DiagnosticOptions::SARIF,
       RulesOut::Everything, "its diagnostics come only at its end");
  Rule(!llvm::all_of(Front.LLVMArgs, isTuningOption), RulesOut::Everything,
       "an -mllvm option may read or write a file");
  Rule(llvm::any_of(Front.Inputs,
                    [](const FrontendInputFile &Input) {
                      return Input.isPreprocessed() || Input.isHeader() ||
                             Input.getKind().getLanguage() == Language::LLVM_IR;
                    }),
       RulesOut::Parsing, "its input is not a source file");
  Rule(!Compiler.getLangOpts().CUDA, RulesOut::Sharing,
       "it is only for CUDA and HIP");
  Rule(!Compiler.getDiagnostics().isIgnored(diag::pp_macro_not_used,
                                            SourceLocation()),
       RulesOut::Preamble, "the diagnostics depend on all of the source");
  Rule(llvm::Triple(Compiler.getTargetOpts().Triple).isOSWindows() ||
           llvm::Triple(Front.AuxTriple).isOSWindows(),
       RulesOut::Preamble,
       "Microsoft's names for anonymous namespaces follow from the source's");
  Rule(Code.OptimizationRemark.hasValidPattern() ||
           Code.OptimizationRemarkMissed.hasValidPattern() ||
           Code.OptimizationRemarkAnalysis.hasValidPattern(),
       RulesOut::Sharing, "remarks need the source");
  Rule(!Code.DiscardValueNames, RulesOut::Sharing,
       "the output records more than bitcode can hand over");
}

/// Why the host's object may depend on the device image in more than one
/// section's bytes, or empty.
static StringRef obstacleToImageStub(CompilerInstance &Compiler) {
  const LangOptions &Language = Compiler.getLangOpts();
  const CodeGenOptions &Code = Compiler.getCodeGenOpts();
  llvm::Triple Host(Compiler.getTargetOpts().Triple);
  if (Compiler.getFrontendOpts().ProgramAction != frontend::EmitObj ||
      !Host.isOSBinFormatELF() || !Host.isArch64Bit() || !Host.isLittleEndian())
    return "it makes no 64-bit little-endian ELF object";
  if (!Language.Sanitize.empty() ||
      !llvm::is_contained({"default", "small"}, Code.CodeModel))
    return "a sanitizer or a code model may go by the image's size";
  if (Code.getCompressDebugSections() != llvm::DebugCompressionType::None)
    return "compressed sections do not record their alignment in the file";
  if (Language.GPURelocatableDeviceCode &&
      Language.CUID.starts_with(MappedIDPrefix))
    return "it renames symbols in the image, because of the prefix map";
  return "";
}

/// Why the passes may do more than treat each kernel by itself, or empty.
static StringRef obstacleToSplit(CompilerInstance &Compiler) {
  const LangOptions &Language = Compiler.getLangOpts();
  const CodeGenOptions &Code = Compiler.getCodeGenOpts();
  llvm::Triple Device(Compiler.getTargetOpts().Triple);
  if (!Code.OptimizationLevel)
    return "it is not optimized";
  if (!Language.Sanitize.empty() || Code.hasSanitizeCoverage() ||
      Code.hasSanitizeBinaryMetadata() || Code.hasProfileInstr() ||
      Code.XRayInstrumentFunctions || Code.PseudoProbeForProfiling ||
      !Code.MemoryProfileOutput.empty() ||
      Code.InstrumentFunctionsAfterInlining || Code.InstrumentFunctionEntryBare)
    return "its code is instrumented";
  if (Code.MergeFunctions || Language.HIPStdPar)
    return "an option adds a pass that needs the whole module";
  if (!Code.SplitDwarfFile.empty())
    return "its debug information is split";
  return TargetFrontend::of(Device).obstacleToSplit(Compiler);
}

DisabledShortcuts screenOptions(ArrayRef<std::string> Args) {
  IgnoringDiagConsumer Silence;
  std::unique_ptr<CompilerInstance> Compiler =
      makeCompiler(Args, llvm::vfs::getRealFileSystem(), &Silence);
  if (!Compiler)
    return {"its options are wrong"};
  DisabledShortcuts Found{
      .ImageStub = obstacleToImageStub(*Compiler).str(),
      .Split = obstacleToSplit(*Compiler).str(),
      .OffloadsOpenMP = offloadsOpenMP(Compiler->getLangOpts()),
      .IsRelocatable = bool(Compiler->getLangOpts().GPURelocatableDeviceCode),
      .CompressesDebugInfo =
          Compiler->getCodeGenOpts().getCompressDebugSections() !=
          llvm::DebugCompressionType::None};
  screenValues(*Compiler, Found);
  screenNames(Args, Found);
  // A part is compiled apart from its source, as another architecture is.
  for (const std::string *Why : {&Found.Sharing, &Found.All})
    if (!Why->empty())
      Found.Split = *Why;
  return Found;
}

} // namespace offload
