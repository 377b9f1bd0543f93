#include "driver/frontend/internals/MainFileSwap.h"
#include "driver/frontend/preamble/LeadingIncludes.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;
namespace vfs = llvm::vfs;

namespace offload {

static constexpr llvm::StringLiteral EndPragma = "__offload_clang_pause";
/// The locations that are kept free for the source, one for each byte.
static constexpr unsigned LargestSource = 32 << 20;

namespace {

/// \p Base with one more file.
class WithPlaceholder : public vfs::ProxyFileSystem {
public:
  WithPlaceholder(offload::FileSystem Base, StringRef Path, StringRef Text)
      : ProxyFileSystem(std::move(Base)), Path(Path) {
    Memory.addFile(Inner, 0, llvm::MemoryBuffer::getMemBufferCopy(Text));
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>>
  openFileForRead(const Twine &Name) override {
    if (Name.str() != Path)
      return ProxyFileSystem::openFileForRead(Name);
    return vfs::File::getWithPath(Memory.openFileForRead(Inner), Path);
  }

private:
  static constexpr llvm::StringLiteral Inner = "/placeholder";
  std::string Path;
  vfs::InMemoryFileSystem Memory;
};

} // namespace

/// The parser gets no token from the main file before the pause, so only these
/// macros can tell it the file's name, or a line in it.
struct MainFileSwap::NameWatch : PPCallbacks {
  explicit NameWatch(MainFileSwap &Swap) : Swap(Swap) {}

  void MacroExpands(const Token &Name, const MacroDefinition &Macro,
                    SourceRange, const MacroArgs *) override {
    if (!Macro.getMacroInfo() || !Macro.getMacroInfo()->isBuiltinMacro())
      return;
    const SourceManager &Sources = Swap.Compiler.getSourceManager();
    StringRef Word = Name.getIdentifierInfo()->getName();
    if (Word == "__BASE_FILE__" ||
        (!Word.starts_with("__has_") &&
         Sources.isWrittenInMainFile(
             Sources.getExpansionLoc(Name.getLocation()))))
      Swap.Obstacle = ("it uses " + Word).str();
  }

  MainFileSwap &Swap;
};

struct MainFileSwap::EndHandler : PragmaHandler {
  EndHandler(MainFileSwap &Swap, std::function<void()> AtEnd)
      : PragmaHandler(EndPragma), Swap(Swap), AtEnd(std::move(AtEnd)) {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer, Token &) override {
    if (!PP.isInPrimaryFile()) {
      Swap.Obstacle = "a header has the pragma that ends a preamble";
      return;
    }
    PP.DiscardUntilEndOfDirective();
    Swap.MainLexer = PP.CurLexer.get();
    Swap.findLocations();
    // The process is about to close its descriptors.
    for (const auto &[ID, File] : PP.getFileManager().UniqueRealFiles)
      File->closeFile();
    AtEnd();
  }

  MainFileSwap &Swap;
  std::function<void()> AtEnd;
};

MainFileSwap::MainFileSwap(CompilerInstance &Compiler,
                           const PreambleText &Start)
    : Compiler(Compiler), Directives(Start.Directives) {
  std::string Path = Start.Folder + PlaceholderName.str();
  Compiler.setVirtualFileSystem(llvm::makeIntrusiveRefCnt<WithPlaceholder>(
      Compiler.getVirtualFileSystemPtr(), Path,
      (Directives + "#pragma " + EndPragma + "\n").str()));
  FrontendInputFile &Input = Compiler.getFrontendOpts().Inputs.front();
  Input = {Path, Input.getKind()};
  Compiler.getCodeGenOpts().MainFileName = PlaceholderName;
}

void MainFileSwap::begin(std::function<void()> AtEnd) {
  // An empty file after the main file takes up what the source leaves free.
  SourceManager &Sources = Compiler.getSourceManager();
  Sources.createFileID(llvm::MemoryBufferRef("", "<unused>"));
  Sources.NextLocalOffset += LargestSource;

  Preprocessor &PP = Compiler.getPreprocessor();
  PP.addPPCallbacks(std::make_unique<NameWatch>(*this));
  PP.AddPragmaHandler(Handler = new EndHandler(*this, std::move(AtEnd)));
}

/// The directives include files and define macros, so their places are in the
/// table of files and expansions, and in the macros.
void MainFileSwap::findLocations() {
  SourceManager &Sources = Compiler.getSourceManager();
  SourceLocation First = MainLexer->getFileLoc(),
                 Last = First.getLocWithOffset(Directives.size());
  auto Find = [&](SourceLocation &Held) {
    if (First <= Held && Held < Last)
      Locations.insert(&Held);
  };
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
  if (!PP.WarnUnusedMacroLocs.empty())
    Obstacle = "it warns of unused macros";
}

void MainFileSwap::moveLocations(StringRef Text,
                                 const LeadingIncludes &Leading) {
  // Where each directive starts in the placeholder, and in the source.
  std::map<size_t, size_t> Starts = {{0, 0}};
  size_t At = 0;
  for (StringRef Each : Leading.Directives) {
    Starts[At] = Each.begin() - Text.begin();
    At += Each.size() + 1;
  }
  auto Moved = [&](size_t Offset) {
    auto [Old, New] = *std::prev(Starts.upper_bound(Offset));
    return New + (Offset - Old);
  };
  SourceLocation First = MainLexer->getFileLoc();
  for (SourceLocation *Held : Locations)
    *Held = First.getLocWithOffset(
        Moved(Held->getRawEncoding() - First.getRawEncoding()));

  // A header's diagnostic pragmas take effect at the place of its #include.
  FileID Main = MainLexer->getFileID();
  auto &States = Compiler.getDiagnostics().DiagStatesByLoc.Files;
  if (auto Own = States.find(Main); Own != States.end()) {
    for (auto &Change : llvm::drop_begin(Own->second.StateTransitions))
      Change.Offset = Moved(Change.Offset);
    for (auto &[ID, File] : States)
      if (File.Parent == &Own->second)
        File.ParentOffset = Moved(File.ParentOffset);
  }

  SourceManager &Sources = Compiler.getSourceManager();
  Sources.LastLookupStartOffset = Sources.LastLookupEndOffset = 0;
  Sources.LastLineNoFileIDQuery = FileID();
  Sources.IncludedLocMap.clear();
  Sources.IBTUCache.clear();
  Sources.IBTUCacheOverflow = {};
  Sources.MacroArgsCacheMap.clear();
  Compiler.getPreprocessor().CheckPoints.erase(Main);
}

/// Has Clang's lexer read the comments and spaces between the directives.
bool MainFileSwap::skipsSilently(StringRef Skipped,
                                 ArrayRef<StringRef> Read) const {
  std::string Rest = Skipped.str() + ";";
  for (StringRef Each : Read)
    std::fill_n(Rest.begin() + (Each.begin() - Skipped.begin()), Each.size(),
                ' ');
  Lexer Between(MainLexer->getFileID(), llvm::MemoryBufferRef(Rest, ""),
                Compiler.getPreprocessor());
  Token Last;
  Between.Lex(Last);
  const DiagnosticsEngine &Said = Compiler.getDiagnostics();
  return !Said.getNumWarnings() && !Said.hasErrorOccurred() &&
         Between.getCurrentBufferOffset() == Rest.size();
}

Refusal MainFileSwap::swapIn(StringRef Source) {
  SourceManager &Sources = Compiler.getSourceManager();
  Preprocessor &PP = Compiler.getPreprocessor();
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

  StringRef Text = Buffer->getBuffer();
  LeadingIncludes Leading = leadingIncludes(Text, &Compiler.getLangOpts());
  auto End = llvm::find_if(Leading.Stops, [&](const auto &Each) {
    return Leading.text(Each) == Directives;
  });
  if (End == Leading.Stops.end())
    return decline("the source starts in another way");
  Leading.Directives.resize(End->Count);

  unsigned Main = MainLexer->getFileID().getHashValue();
  SrcMgr::SLocEntry *Entries = Sources.LocalSLocEntryTable.data();
  Entries[Main].File = SrcMgr::FileInfo::get(SourceLocation(), Content,
                                             SrcMgr::C_User, File->getName());
  Sources.LocalLocOffsetTable[Main + 1] = Entries[Main + 1].Offset =
      Entries[Main].Offset + Text.size() + 1;
  moveLocations(Text, Leading);
  FrontendInputFile &Input = Compiler.getFrontendOpts().Inputs.front();
  Input = {Source, Input.getKind()};
  PP.markIncluded(*File);
  PP.RemovePragmaHandler(Handler);

  MainLexer->InitLexer(Text.begin(), Text.begin() + End->Size, Text.end());
  if (End->Count == 0)
    MainLexer->MIOpt = MultipleIncludeOpt();
  else if (!skipsSilently(Text.take_front(End->Size), Leading.Directives))
    return decline("there is a diagnostic among its first lines");
  return std::nullopt;
}

} // namespace offload
