// Finds the options under which a shortcut could not give the plain result.

#include "driver/frontend/Shortcuts.h"
#include "driver/toolchain/ToolOptions.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace offload {

/// The reason of the first rule that applies.
static std::string
firstOf(std::initializer_list<std::pair<bool, const char *>> Rules) {
  for (auto [Applies, Reason] : Rules)
    if (Applies)
      return Reason;
  return "";
}

static std::string obstacleToAll(CompilerInstance &Compiler,
                                 ArrayRef<std::string> Args) {
  const FrontendOptions &Front = Compiler.getFrontendOpts();
  const CodeGenOptions &Code = Compiler.getCodeGenOpts();
  const HeaderSearchOptions &Headers = Compiler.getHeaderSearchOpts();
  bool WritesBitcode = Front.ProgramAction == frontend::EmitBC;
  return firstOf(
      {{(!WritesBitcode && Front.ProgramAction != frontend::EmitObj &&
         Front.ProgramAction != frontend::EmitAssembly) ||
            Front.Inputs.size() != 1 || Front.UseClangIRPipeline ||
            (Code.DisableLLVMPasses && !WritesBitcode),
        "it makes no object, assembly or bitcode in the usual way"},
       {!Front.Plugins.empty() || !Front.AddPluginActions.empty() ||
            !Code.PassPlugins.empty(),
        "it loads a plugin"},
       {llvm::is_contained(Args, "-fmodules") || Headers.ImplicitModuleMaps ||
            !Front.ModuleFiles.empty() || !Front.ModuleOutputPath.empty() ||
            !Headers.PrebuiltModuleFiles.empty() ||
            !Headers.PrebuiltModulePaths.empty(),
        "it uses modules"},
       {!Compiler.getPreprocessorOpts().ImplicitPCHInclude.empty(),
        "it uses a precompiled header"},
       {!Code.ProfileInstrumentUsePath.empty() ||
            !Code.SampleProfileFile.empty() ||
            !Code.MemoryProfileUsePath.empty() ||
            !Code.ThinLTOIndexFile.empty() ||

            !Headers.VFSOverlayFiles.empty() ||
            Code.BBSections.starts_with("list=") ||
            llvm::any_of(
                Args, [](StringRef Arg) { return Arg.contains("seed-file="); }),
        "an option names a profile or another file to read"},
       {Code.TimePasses || Code.TimePassesJson || Front.ShowStats ||
            !Code.ThinLinkBitcodeFile.empty() ||
            !Code.CoverageNotesFile.empty() ||
            !Code.SaveTempsFilePrefix.empty(),
        "it writes a report of its own work"},
       {!Compiler.getFileSystemOpts().WorkingDir.empty(),
        "it has a working directory of its own"},
       {Compiler.getDiagnosticOpts().VerifyDiagnostics ||
            Compiler.getDiagnosticOpts().getFormat() ==
                DiagnosticOptions::SARIF,
        "its diagnostics come only at its end"},
       {Code.getEmbedBitcode() != CodeGenOptions::Embed_Off,
        "it embeds its own command"},
       {!llvm::all_of(Front.LLVMArgs, isTuningOption),
        "an -mllvm option may read or write a file"}});
}

Obstacles screenOptions(ArrayRef<std::string> Args) {
  IgnoringDiagConsumer Silence;
  std::unique_ptr<CompilerInstance> Compiler =
      makeCompiler(Args, llvm::vfs::getRealFileSystem(), &Silence);
  if (!Compiler)
    return {"its options are wrong"};
  const LangOptions &Language = Compiler->getLangOpts();
  const CodeGenOptions &Code = Compiler->getCodeGenOpts();
  std::string ToBoth =
      firstOf({{!Language.CUDA || Code.DisableLLVMPasses ||
                    Compiler->getFrontendOpts().Inputs.front().isPreprocessed(),
                "it is only for CUDA and HIP sources"},
               {Code.MacroDebugInfo || Code.CoverageMapping,
                "the output describes the preprocessor's work"}});
  if (!ToBoth.empty())
    return {obstacleToAll(*Compiler, Args), ToBoth, ToBoth};
  return {obstacleToAll(*Compiler, Args),
          firstOf({{Code.hasReducedDebugInfo(),
                    "full debug information depends on the order of parsing"},
                   {Language.MicrosoftExt || offloadsOpenMP(Language),
                    "Clang does not precompile all of this dialect's state"},
                   {!Compiler->getDiagnostics().isIgnored(
                        diag::pp_macro_not_used, SourceLocation()),
                    "the diagnostics depend on all of the source"}}),
          firstOf({{Code.OptimizationRemark.hasValidPattern() ||
                        Code.OptimizationRemarkMissed.hasValidPattern() ||
                        Code.OptimizationRemarkAnalysis.hasValidPattern(),
                    "remarks need the source"},
                   {!Code.DiscardValueNames || Code.LinkBitcodePostopt ||
                        !Code.DwarfDebugFlags.empty() ||
                        !Code.RecordCommandLine.empty(),
                    "the output records more than bitcode can hand over"}})};
}

} // namespace offload
