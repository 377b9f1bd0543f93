#include "driver/frontend/sharing/OtherPreprocessor.h"
#include "driver/frontend/DependencyList.h"
#include "driver/frontend/SourceWatch.h"
#include "driver/frontend/nvcc/Preprocessing.h"
#include "driver/toolchain/PassSettings.h"

using namespace clang;

namespace offload {

/// No source gives this token.
static constexpr tok::TokenKind Paused = tok::annot_repl_input_end;

std::unique_ptr<OtherPreprocessor>
OtherPreprocessor::start(ArrayRef<std::string> Args, CompileObserver &Observer,
                         const OtherPassSetup &Prepare) {
  auto Made = std::make_unique<OtherPreprocessor>();
  Made->Compiler = makeCompiler(Args, Observer.Files, &Made->Silence);
  if (!Made->Compiler || !Made->Compiler->createTarget())
    return nullptr;
  CompilerInstance &Compiler = *Made->Compiler;
  Compiler.getHeaderSearchOpts().Verbose = false;
  Made->Dependencies = DependencyList::attach(Compiler);
  BeginOtherPass Begin = Prepare ? Prepare(Compiler) : nullptr;
  if (!Made->BeginSourceFile(Compiler,
                             Compiler.getFrontendOpts().Inputs.front()))
    return nullptr;
  if (Begin)
    Begin(Made->Dependencies.get());

  Preprocessor &PP = Compiler.getPreprocessor();
  watchSource(PP, Observer.Found);
  if (hasSetting(Compiler, NvccSetting))
    prepareNvccPreprocessor(PP, nullptr);
  Made->Trace.emplace(PP);
  Compiler.createSema(TU_Complete, nullptr);
  // Sema gives diagnostics for comments and pragmas, and asks where it is.
  Compiler.getSema().CurContext =
      Compiler.getASTContext().getTranslationUnitDecl();
  Made->Pragmas.emplace(PP, Compiler.getSema(), /*SkipFunctionBodies=*/false);
  PP.EnterMainSourceFile();
  return Made;
}

void OtherPreprocessor::pause(Preprocessor &PP) {
  Token Marker;
  Marker.startToken();
  Marker.setKind(Paused);
  PP.EnterToken(Marker, /*IsReinject=*/true);
}

std::string OtherPreprocessor::compare(const TokenTrace &Own) {
  auto Differs = [](const TokenTrace &In, const TokenTrace::Event &At) {
    return "their code differs at " + In.describe(At.Where);
  };
  ArrayRef<TokenTrace::Event> Left = Own.Events;
  Token Next;
  do {
    Compiler->getPreprocessor().Lex(Next);
    for (const TokenTrace::Event &Each : Trace->Events) {
      if (Left.empty())
        return Differs(*Trace, Each);
      if (Left.consume_front().Hash != Each.Hash)
        return Differs(Own, Left.begin()[-1]);
    }
    Trace->Events.clear();
  } while (!Next.isOneOf(tok::eof, Paused));
  // Left to run out, the marker would take the next token's flags with it.
  if (Next.is(Paused))
    Compiler->getPreprocessor().RemoveTopOfLexerStack();
  Trace->restart();
  return Left.empty() ? "" : Differs(Own, Left.front());
}

ArrayRef<std::string> OtherPreprocessor::dependencies() const {
  return Dependencies ? Dependencies->getDependencies()
                      : ArrayRef<std::string>();
}

} // namespace offload
