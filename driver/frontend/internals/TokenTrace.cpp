#include "driver/frontend/internals/TokenTrace.h"
#include "clang/Basic/Builtins.h"
#include "clang/Frontend/ChainedDiagnosticConsumer.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using llvm::stable_hash_combine;
using llvm::xxh3_64bits;

namespace offload {

struct TokenTrace::Callbacks : PPCallbacks {
  explicit Callbacks(TokenTrace &Trace) : Trace(Trace), PP(Trace.PP) {}

  /// #line and system_header come here too.
  void FileChanged(SourceLocation Where, FileChangeReason Reason,
                   SrcMgr::CharacteristicKind Kind, FileID) override {
    uint64_t What = stable_hash_combine(Reason, Kind);
    const SourceManager &Sources = PP.getSourceManager();
    if (Sources.getSLocEntry(Sources.getFileID(Where))
            .getFile()
            .hasLineDirectives()) {
      PresumedLoc Said = Sources.getPresumedLoc(Where);
      What = stable_hash_combine(What, xxh3_64bits(Said.getFilename()),
                                 Said.getLine());
    }
    Trace.add(What, Where);
  }

  void PragmaDirective(SourceLocation Where, PragmaIntroducerKind) override {
    Trace.InPragma = true;
    Trace.add(tok::hash, Where);
  }

  /// The parser sets this macro, and another pass's preprocessor runs without
  /// one.
  void MacroExpands(const Token &Name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    if (Name.getIdentifierInfo() == PP.Ident__FLT_EVAL_METHOD__ &&
        PP.LastFPEvalPragmaLocation.isValid())
      Trace.add(PP.CurrentFPEvalMethod, Name.getLocation());
  }

  TokenTrace &Trace;
  Preprocessor &PP;
};

struct TokenTrace::DiagnosticTap : DiagnosticConsumer {
  explicit DiagnosticTap(TokenTrace &Trace) : Trace(Trace) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Said) override {
    for (const FixItHint &Hint : Said.getFixItHints())
      Trace.SuggestsCode |= llvm::any_of(Hint.CodeToInsert, llvm::isAlnum);
    // The parser's own follow from the tokens.
    if (Trace.PP.LexLevel == 0)
      return;
    SmallString<128> Text;
    Said.FormatDiagnostic(Text);
    Trace.add(stable_hash_combine(Level, xxh3_64bits(Text.str())),
              Said.getLocation());
  }

  TokenTrace &Trace;
};

TokenTrace::TokenTrace(Preprocessor &PP)
    : PP(PP), Repair(std::move(PP.OnToken)) {
  PP.addPPCallbacks(std::make_unique<Callbacks>(*this));
  PP.setPreprocessToken(true);
  PP.setTokenWatcher([this](const Token &Each) {
    see(Each);
    if (Repair && this->PP.LexLevel == 0)
      Repair(Each);
  });

  DiagnosticsEngine &Engine = PP.getDiagnostics();
  DiagnosticConsumer *Printer = Engine.getClient();
  auto Both = std::make_unique<ChainedDiagnosticConsumer>(
      Printer, std::make_unique<DiagnosticTap>(*this));
  Both->OwningPrimary = Engine.takeClient();
  Both->NumWarnings = Printer->NumWarnings;
  Both->NumErrors = Printer->NumErrors;
  Engine.setClient(Both.release());
}

void TokenTrace::stop() {
  if (!std::exchange(PP.PreprocessToken, false))
    return;
  PP.setTokenWatcher(std::move(Repair));
}

void TokenTrace::see(const Token &Each) {
  const IdentifierInfo *Word =
      Each.isAnnotation() || Each.is(tok::raw_identifier)
          ? nullptr
          : Each.getIdentifierInfo();
  // The parser has made this keyword a plain name, which a condition can test.
  if (Word && Word->hasRevertedTokenIDToIdentifier() &&
      PP.isParsingIfOrElifDirective())
    return add(tok::identifier, Each.getLocation());

  // What the preprocessor reads for itself is no part of the program.
  bool IsForParser = PP.LexLevel == 0;
  if ((!IsForParser && !InPragma) || Each.is(tok::eof))
    return;
  InPragma = !IsForParser && Each.isNot(tok::eod);

  uint64_t What = Each.getKind();
  if (Word) {
    What = xxh3_64bits(Word->getName());
    if (Word->getBuiltinID() >= Builtin::FirstTSBuiltin)
      Builtins.try_emplace(Word->getBuiltinID(), Each.getLocation());
  } else if (Each.isLiteral() && Each.getLiteralData()) {
    What = xxh3_64bits(StringRef(Each.getLiteralData(), Each.getLength()));
  } else if (Each.is(tok::annot_embed)) {
    What = xxh3_64bits(
        static_cast<EmbedAnnotationData *>(Each.getAnnotationValue())
            ->BinaryData);
  }
  // The parser reads the flags that tell of an empty macro, or of a new line.
  add(What + Each.getFlags(), Each.getLocation());
}

void TokenTrace::add(uint64_t What, SourceLocation Where) {
  Events.push_back({stable_hash_combine(What, placeOf(Where)), Where});
}

/// A location is an offset into all the text that the compiler has read, and
/// one more expansion in a condition shifts the rest. A place does not move.
uint64_t TokenTrace::placeOf(SourceLocation Where) {
  if (Where.isInvalid())
    return 0;
  const SourceManager &Sources = PP.getSourceManager();
  auto [Entry, Offset] = Sources.getDecomposedLoc(Where);
  // Predefined macros and pasted tokens lie wherever there was room.
  if (Where.isFileID() && !Sources.getFileEntryRefForID(Entry))
    return Entry == PP.getPredefinesFileID() ? 1 : 2;
  return originOf(Entry) + Offset;
}

uint64_t TokenTrace::originOf(FileID Entry) {
  const SourceManager &Sources = PP.getSourceManager();
  size_t Index = Entry.getHashValue();
  if (Index >= Origins.size())
    Origins.resize(Sources.local_sloc_entry_size());
  if (Origins[Index])
    return Origins[Index];
  const SrcMgr::SLocEntry &Held = Sources.getSLocEntry(Entry);
  uint64_t Origin = 0;
  if (Held.isFile()) {
    const SrcMgr::FileInfo &File = Held.getFile();
    Origin = stable_hash_combine(xxh3_64bits(File.getName()),
                                 File.getFileCharacteristic(),
                                 placeOf(File.getIncludeLoc()));
  } else {
    const SrcMgr::ExpansionInfo &Macro = Held.getExpansion();
    Origin = stable_hash_combine(
        placeOf(Macro.getSpellingLoc()), placeOf(Macro.getExpansionLocStart()),
        placeOf(Macro.getExpansionLocEnd()), Macro.isMacroArgExpansion());
  }
  return Origins[Index] = Origin;
}

void TokenTrace::restart() {
  Events = std::vector<Event>();
  Origins = std::vector<uint64_t>();
  Builtins.clear();
}

std::string TokenTrace::describe(SourceLocation Where) const {
  PresumedLoc Place = PP.getSourceManager().getPresumedLoc(Where);
  if (Place.isInvalid())
    return "the command line";
  return Place.getFilename() + (":" + llvm::utostr(Place.getLine()));
}

} // namespace offload
