#include "driver/frontend/internals/HeldDiagnostics.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace offload {

struct HeldDiagnostics::RenameWatch : PPCallbacks {
  explicit RenameWatch(HeldDiagnostics &Owner) : Owner(Owner) {}

  void LexedFileChanged(FileID ID, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    if (!Owner.IsHolding || Reason != LexedFileChangeReason::EnterFile)
      return;
    auto &File =
        const_cast<SrcMgr::ContentCache &>(Owner.Engine.getSourceManager()
                                               .getSLocEntry(ID)
                                               .getFile()
                                               .getContentCache());
    StringRef Old = std::exchange(Names[&File], File.Filename);
    if (!Old.empty() && Old != File.Filename)
      Owner.Renamings.push_back({Owner.Held.size(), &File, Old});
  }

  HeldDiagnostics &Owner;
  llvm::DenseMap<const SrcMgr::ContentCache *, StringRef> Names;
};

HeldDiagnostics::HeldDiagnostics(DiagnosticsEngine &Engine)
    : Engine(Engine), Printer(Engine.takeClient()) {
  NumWarnings = Printer->getNumWarnings();
  NumErrors = Printer->getNumErrors();
}

HeldDiagnostics &HeldDiagnostics::install(DiagnosticsEngine &Engine) {
  auto *Made = new HeldDiagnostics(Engine);
  Engine.setClient(Made);
  return *Made;
}

void HeldDiagnostics::BeginSourceFile(const LangOptions &Language,
                                      const Preprocessor *PP) {
  Printer->BeginSourceFile(Language, PP);
  if (PP)
    const_cast<Preprocessor *>(PP)->addPPCallbacks(
        std::make_unique<RenameWatch>(*this));
}

void HeldDiagnostics::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                       const Diagnostic &Info) {
  DiagnosticConsumer::HandleDiagnostic(Level, Info);
  if (IsHolding)
    Held.push_back({{Level, Info}, Info.getFlagValue().str()});
  else
    Printer->HandleDiagnostic(Level, Info);
}

void HeldDiagnostics::visitLocations(
    llvm::function_ref<void(SourceLocation &)> Visit) {
  auto VisitRange = [&](CharSourceRange &Each) {
    Visit(Each.Range.B);
    Visit(Each.Range.E);
  };
  for (Kept &Each : Held) {
    Visit(Each.Said.Loc);
    llvm::for_each(Each.Said.Ranges, VisitRange);
    for (FixItHint &Hint : Each.Said.FixIts) {
      VisitRange(Hint.RemoveRange);
      VisitRange(Hint.InsertFromRange);
    }
  }
}

void HeldDiagnostics::print(const Kept &Each) {
  const StoredDiagnostic &Said = Each.Said;
  DiagnosticStorage Parts;
  llvm::append_range(Parts.DiagRanges, Said.getRanges());
  llvm::append_range(Parts.FixItHints, Said.getFixIts());
  Diagnostic Info(&Engine, Said.getLocation(), Said.getID(), Parts,
                  Said.getMessage());
  Info.FlagValue = Each.FlagValue;
  Printer->HandleDiagnostic(Said.getLevel(), Info);
}

void HeldDiagnostics::release() {
  IsHolding = false;
  for (Renaming &Each : llvm::reverse(Renamings))
    std::swap(Each.File->Filename, Each.OtherName);
  size_t Printed = 0;
  auto PrintUpTo = [&](size_t Count) {
    for (; Printed < Count; ++Printed)
      print(Held[Printed]);
  };
  for (Renaming &Each : Renamings) {
    PrintUpTo(Each.Count);
    Each.File->Filename = Each.OtherName;
  }
  PrintUpTo(Held.size());
}

} // namespace offload
