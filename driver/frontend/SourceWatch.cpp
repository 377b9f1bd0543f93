#include "driver/frontend/SourceWatch.h"
#include "driver/frontend/internals/PrivateAccess.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace offload {

std::string placeOf(const Preprocessor &PP, const Token &Word) {
  PresumedLoc Place = PP.getSourceManager().getPresumedLoc(Word.getLocation());
  return (Place.getFilename() + (":" + Twine(Place.getLine()))).str();
}

namespace {

class SourceWatch : public PPCallbacks {
public:
  SourceWatch(Preprocessor &PP, Findings &Found) : PP(PP), Found(Found) {}

  void MacroExpands(const Token &Name, const MacroDefinition &Macro,
                    SourceRange, const MacroArgs *) override {
    const IdentifierInfo &Word = *Name.getIdentifierInfo();
    Found.UsesArchList |= Word.isStr("__CUDA_ARCH_LIST__");
    if (Macro.getMacroInfo() && Macro.getMacroInfo()->isBuiltinMacro() &&
        llvm::is_contained({"__DATE__", "__TIME__", "__TIMESTAMP__"},
                           Word.getName()) &&
        !PP.getPreprocessorOpts().SourceDateEpoch)
      Found.Files.WhyUncacheable =
          ("it uses " + Word.getName() + " at " + placeOf(PP, Name)).str();
  }

  /// Whether that is an error depends on the value that it had.
  void MacroDefined(const Token &Name, const MacroDirective *New) override {
    Found.UsesArchList |= New->getPrevious() &&
                          Name.getIdentifierInfo()->isStr("__CUDA_ARCH_LIST__");
  }

private:
  Preprocessor &PP;
  Findings &Found;
};

/// Wraps the handler of a pragma whose effect no key covers.
class UncacheablePragma : public PragmaHandler {
public:
  UncacheablePragma(PragmaHandler &Clangs, Findings &Found)
      : PragmaHandler(Clangs.getName()), Clangs(&Clangs), Found(Found) {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer Introducer,
                    Token &Name) override {
    Found.Files.WhyUncacheable =
        ("it uses the pragma '" + getName() + "'").str();
    Clangs->HandlePragma(PP, Introducer, Name);
  }

private:
  std::unique_ptr<PragmaHandler> Clangs;
  Findings &Found;
};

} // namespace

void watchSource(Preprocessor &PP, Findings &Found) {
  PP.addPPCallbacks(std::make_unique<SourceWatch>(PP, Found));
  // The first two compare files' times. The third prints addresses.
  for (auto [Space, Name] : {std::pair("GCC", "dependency"),
                             {"clang", "dependency"},
                             {"clang", "__debug"}}) {
    PragmaNamespace &Table = pragmasOf(PP, Space);
    PragmaHandler &Clangs = *Table.FindHandler(Name);
    Table.RemovePragmaHandler(&Clangs);
    Table.AddPragma(new UncacheablePragma(Clangs, Found));
  }
}

} // namespace offload
