// The real preprocessor reads the top of the source and of each open header,
// with the directives that it has already obeyed blanked out. So it finds those
// headers, and reads their comments and guards, as it always does, only later.
// That makes no difference as long as the directives never met those headers or
// their guards, and nothing is reported on the way.

#include "driver/frontend/internals/MainFileSwap.h"
#include "driver/frontend/internals/HeldDiagnostics.h"
#include "driver/frontend/preamble/LeadingIncludes.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace offload {

MainFileSwap::MainFileSwap(Placeholder &Old, HeldDiagnostics *Held)
    : Old(Old), Compiler(Old.Compiler) {
  findLocations(Held);
  // The process is about to close its descriptors.
  for (const auto &[ID, File] : Compiler.getFileManager().UniqueRealFiles)
    File->closeFile();
}

bool MainFileSwap::knowsAllLocations() {
  return sizeof(SrcMgr::FileInfo) == 16 &&
         sizeof(SrcMgr::ExpansionInfo) == 16 &&
         sizeof(DefMacroDirective) == 24 && sizeof(MacroInfo) == 40 &&
         sizeof(Token) == 24 && sizeof(CharSourceRange) == 12 &&
         sizeof(FixItHint) == 32 + sizeof(std::string) &&
         sizeof(DiagnosticsEngine::DiagStateMap::DiagStatePoint) == 16;
}

/// The directives include files and define macros, so their places are in the
/// table of files and expansions, in the macros, and in the diagnostics.
void MainFileSwap::findLocations(HeldDiagnostics *Held) {
  SourceManager &Sources = Compiler.getSourceManager();
  SourceLocation First = Old.MainLexer->getFileLoc(),
                 Last =
                     First.getLocWithOffset(Old.MainLexer->getBuffer().size());
  llvm::DenseSet<SourceLocation *> Seen;
  auto Find = [&](SourceLocation &Kept) {
    if (First <= Kept && Kept < Last && Seen.insert(&Kept).second)
      Movers.emplace(Kept.getRawEncoding() - First.getRawEncoding(),
                     [&Kept](SourceLocation New) { Kept = New; });
  };
  // It must not move while headers are entered.
  Sources.LocalSLocEntryTable.reserve(Sources.local_sloc_entry_size() + 256);
  for (SrcMgr::SLocEntry &Entry : Sources.LocalSLocEntryTable) {
    if (Entry.isFile()) {
      Find(Entry.File.IncludeLoc);
    } else {
      Find(Entry.Expansion.SpellingLoc);
      Find(Entry.Expansion.ExpansionLocStart);
      Find(Entry.Expansion.ExpansionLocEnd);
    }
  }

  Preprocessor &PP = Compiler.getPreprocessor();
  for (const auto &[Name, State] : PP.macros(/*IncludeExternalMacros=*/false)) {
    for (MacroDirective *Each = State.getLatest(); Each;
         Each = Each->getPrevious()) {
      Find(Each->Loc);
      if (auto *Definition = dyn_cast<DefMacroDirective>(Each)) {
        MacroInfo &Macro = *Definition->getInfo();
        Find(Macro.Location);
        Find(Macro.EndLocation);
        // A token holds its location as a bare number.
        for (const Token &Part : Macro.tokens())
          Find(reinterpret_cast<SourceLocation &>(
              const_cast<Token &>(Part).Loc));
      }
    }
  }
  if (Held)
    Held->visitLocations(Find);

  // A header's diagnostic pragmas take effect at the place of its #include.
  auto &States = Compiler.getDiagnostics().DiagStatesByLoc;
  auto *Main = States.getFile(Sources, Sources.getMainFileID());
  for (auto Change : llvm::drop_begin(Main->StateTransitions))
    Movers.emplace(Change.Offset, [&, Change](SourceLocation New) {
      llvm::SaveAndRestore Now(States.CurDiagState);
      llvm::SaveAndRestore Since(States.CurDiagStateLoc);
      States.append(Sources, New, Change.State);
    });
  for (auto &[ID, Header] : States.Files)
    if (Header.Parent == Main)
      Movers.emplace(Header.ParentOffset, [&](SourceLocation New) {
        auto [File, Offset] = Sources.getDecomposedLoc(New);
        Header.Parent = States.getFile(Sources, File);
        Header.ParentOffset = Offset;
      });
}

/// \p Taken are the placeholder's directives from number \p First on.
void MainFileSwap::moveLocations(const Lexer &To, size_t First,
                                 ArrayRef<LeadingDirective> Taken) {
  for (auto [Was, Is] :
       llvm::zip(llvm::drop_begin(Old.Directives, First), Taken)) {
    size_t Start = Is.Text.begin() - To.getBuffer().begin();
    for (auto &[Offset, Move] :
         llvm::make_range(Movers.lower_bound(Was.Offset),
                          Movers.upper_bound(Was.Offset + Was.Text.size())))
      Move(To.getFileLoc().getLocWithOffset(Start + (Offset - Was.Offset)));
  }
  Old.clearCaches();
}

/// Finds the placeholder's next directives at the top of the file that
/// \p Reader is about to read. If more are left, that file has to go on with
/// the #include that leads to them.
Attempt<> MainFileSwap::takeDirectives(Lexer &Reader, bool IsHeader) {
  StringRef Text = Reader.getBuffer();
  LeadingIncludes Leading =
      leadingIncludes(Text, Compiler.getLangOpts(), IsHeader);
  const IdentifierTable &Known =
      Compiler.getPreprocessor().getIdentifierTable();
  if (!Leading.Guard.empty() && Known.find(Leading.Guard) != Known.end())
    return decline("its headers mention the guard " + Leading.Guard);

  size_t First = Found;
  ArrayRef<LeadingDirective> Left = Leading.Directives;
  for (; !Left.empty() && Found < Old.Directives.size() &&
         Left.front().Text == Old.Directives[Found].Text;
       ++Found) {
    if (!Left.consume_front().EndsStep)
      continue;
    for (const auto &Each : Old.Steps[Old.Directives[Found].Step].Lookups)
      if (Old.lookBeside(Reader, Each.Name).FoundIn != Each.FoundIn)
        return decline("'" + Each.Name + "' is another file");
  }
  auto Taken = ArrayRef(Leading.Directives).take_front(Found - First);
  bool IsLast = Found == Old.Directives.size();
  if (IsLast ? !Taken.back().EndsStep
             : Left.empty() || !Left.front().isPlainInclude())
    return decline("the source starts in another way");
  moveLocations(Reader, First, Taken);

  size_t End = (IsLast ? Taken.back() : Left.front()).End;
  std::string Rest = Text.take_front(End).str() + ";";
  for (const LeadingDirective &Each : Taken)
    std::fill_n(Rest.begin() + (Each.Text.begin() - Text.begin()),
                Each.Text.size(), ' ');
  Levels.push_back({&Reader, Text, llvm::MemoryBuffer::getMemBufferCopy(Rest),
                    IsHeader ? Old.Directives[First].Step : 0});
  StringRef Kept = Levels.back().Rest->getBuffer();
  Reader.InitLexer(Kept.begin(), Kept.begin(), Kept.end());
  // What has been blanked out may have ruled out a guard.
  if (!Taken.empty() && Leading.Guard.empty())
    Reader.MIOpt.ReadToken();
  return Success();
}

/// The preprocessor has just entered a header, which it has put after all that
/// it has read. That moves to the entry which was kept free for it.
Attempt<> MainFileSwap::enterHeader() {
  SourceManager &Sources = Compiler.getSourceManager();
  Lexer &Reader = *Compiler.getPreprocessor().CurLexer;
  if (!Old.ObstacleToNesting.empty())
    return decline(Old.ObstacleToNesting);
  if (!Reader.isFirstTimeLexingFile())
    return decline("its headers include '" + Reader.getFileEntry()->getName() +
                   "' themselves");
  if (Levels.size() > MostOpenHeaders || Found == Old.Directives.size() ||
      Reader.getBuffer().size() >= LargestOpenHeader ||
      Sources.isInSystemHeader(Reader.getFileLoc()))
    return decline("the source starts in another way");

  unsigned Free =
      Old.Steps[Old.Directives[Found].Step].FreeEntry + 2 * (Levels.size() - 1);
  SrcMgr::SLocEntry *Entries = Sources.LocalSLocEntryTable.data();
  Entries[Free].File = Entries[Reader.FID.getHashValue()].File;
  FileID Moved = const_cast<FileID &>(Reader.FID) = FileID::get(int(Free));
  Reader.FileLoc = Sources.getLocForStartOfFile(Moved);
  Old.resize(Moved, Reader.getBuffer().size());
  return takeDirectives(Reader, /*IsHeader=*/true);
}

Attempt<> MainFileSwap::replaceMainFile(StringRef Source) {
  SourceManager &Sources = Compiler.getSourceManager();
  Expected<FileEntryRef> File =
      Compiler.getFileManager().getFileRef(Source, /*OpenFile=*/true);
  if (!File)
    return decline(File.takeError());
  if (Sources.hasFileInfo(&File->getFileEntry()))
    return decline("its headers include the source");
  if (File->getSize() >= LargestSource)
    return decline("the source is too large");
  SrcMgr::ContentCache &Content = Sources.getOrCreateContentCache(*File);
  std::optional<llvm::MemoryBufferRef> Buffer = Content.getBufferOrNone(
      Compiler.getDiagnostics(), Compiler.getFileManager());
  if (!Buffer)
    return decline("the source cannot be read");

  FileID Main = Sources.getMainFileID();
  Sources.LocalSLocEntryTable[Main.getHashValue()].File = SrcMgr::FileInfo::get(
      SourceLocation(), Content, SrcMgr::C_User, File->getName());
  Old.resize(Main, Buffer->getBufferSize());
  Compiler.getDiagnostics()
      .DiagStatesByLoc.getFile(Sources, Main)
      ->StateTransitions.truncate(1);
  FrontendInputFile &Input = Compiler.getFrontendOpts().Inputs.front();
  Input = {Source, Input.getKind()};
  Compiler.getPreprocessor().markIncluded(*File);
  Old.MainLexer->InitLexer(Buffer->getBufferStart(), Buffer->getBufferStart(),
                           Buffer->getBufferEnd());
  Old.MainLexer->MIOpt = MultipleIncludeOpt();
  return Success();
}

/// Each level's text ends in a semicolon, and the last level's is read.
Attempt<> MainFileSwap::readToLastDirective() {
  Preprocessor &PP = Compiler.getPreprocessor();
  const DiagnosticsEngine &Said = Compiler.getDiagnostics();
  auto Count = [&] { return Said.getNumWarnings() + Said.getNumErrors(); };
  unsigned Before = Count();
  Attempt<> Entered = Success();
  Old.OnEntering = [&] {
    Entered = enterHeader();
    if (!Entered)
      PP.CurLexer->cutOffLexing();
  };
  Token Last;
  {
    // The token is not for the parser.
    llvm::SaveAndRestore Inner(PP.LexLevel, PP.LexLevel + 1);
    PP.Lex(Last);
  }
  Old.OnEntering = nullptr;
  if (!Entered)
    return Entered;
  if (Count() != Before)
    return decline("there is a diagnostic among its first lines");
  const Lexer &Innermost = *Levels.back().Reader;
  if (Found != Old.Directives.size() || PP.CurLexer.get() != &Innermost ||
      Innermost.BufferPtr != Innermost.BufferEnd || Last.isNot(tok::semi))
    return decline("a header that it starts with has been read already");
  return Success();
}

/// An open header comes before the files that it includes.
void MainFileSwap::orderDependencies() {
  Strings &List = Old.Dependencies->Dependencies;
  Strings Ordered;
  llvm::StringSet<> Listed;
  size_t Copied = 0;
  // __has_include may have listed it earlier still.
  auto Add = [&](StringRef Name) {
    if (Listed.insert(Name).second)
      Ordered.emplace_back(Name);
  };
  auto CopyUpTo = [&](size_t End) {
    for (; Copied < End; ++Copied)
      Add(List[Copied]);
  };
  for (const Level &Each : llvm::drop_begin(Levels)) {
    CopyUpTo(Old.Steps[Each.Step].Dependencies);
    Add(llvm::sys::path::remove_leading_dotslash(
        Each.Reader->getFileEntry()->getName()));
  }
  CopyUpTo(List.size());
  List = std::move(Ordered);
}

Attempt<> MainFileSwap::swapIn(StringRef Source) {
  Preprocessor &PP = Compiler.getPreprocessor();
  PP.RemovePragmaHandler(std::exchange(Old.Handler, nullptr));
  if (Attempt<> Done = replaceMainFile(Source); !Done)
    return Done;
  PP.CheckPoints.erase(Old.MainLexer->getFileID());
  if (Old.Directives.empty())
    return Success();
  if (Attempt<> Done = takeDirectives(*Old.MainLexer, /*IsHeader=*/false);
      !Done)
    return Done;
  if (Attempt<> Done = readToLastDirective(); !Done)
    return Done;
  for (Level &Each : Levels) {
    Each.Reader->InitLexer(Each.Text.begin(),
                           Each.Text.begin() + Each.Rest->getBufferSize() - 1,
                           Each.Text.end());
    PP.CheckPoints.erase(Each.Reader->getFileID());
    // A guard's value points into it.
    llvm::BuryPointer(std::move(Each.Rest));
  }
  if (Old.Dependencies)
    orderDependencies();
  return Success();
}

} // namespace offload
