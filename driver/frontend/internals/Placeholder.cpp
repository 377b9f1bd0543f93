#include "driver/frontend/internals/Placeholder.h"
#include "driver/frontend/SourceWatch.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/Utils.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

using namespace clang;
namespace vfs = llvm::vfs;

namespace offload {

static constexpr llvm::StringLiteral EndPragma = "__offload_clang_pause";

static std::string endLine() { return ("#pragma " + EndPragma + "\n").str(); }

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

static SrcMgr::ContentCache &mainContent(SourceManager &Sources) {
  return const_cast<SrcMgr::ContentCache &>(
      Sources.getSLocEntry(Sources.getMainFileID())
          .getFile()
          .getContentCache());
}

/// Clang takes the main file's name from its reference to that, and looks for
/// "headers" in that reference's folder.
static void renameMainFile(SourceManager &Sources, StringRef Name,
                           DirectoryEntryRef Folder) {
  OptionalFileEntryRef &File = mainContent(Sources).OrigEntry;
  File = FileEntryRef(*FileEntryRef::MapEntry::create(
      Name, Sources.getFileManager().SeenFileEntries.getAllocator(),
      FileEntryRef::MapValue(const_cast<FileEntry &>(File->getFileEntry()),
                             Folder)));
}

struct Placeholder::Watch : PPCallbacks {
  explicit Watch(Placeholder &File)
      : File(File), PP(File.Compiler.getPreprocessor()) {}

  /// The parser gets no token from the main file before the pause, so only
  /// these macros can tell it the file's name, or a line in it.
  void MacroExpands(const Token &Name, const MacroDefinition &Macro,
                    SourceRange, const MacroArgs *) override {
    if (!File.Handler || !Macro.getMacroInfo() ||
        !Macro.getMacroInfo()->isBuiltinMacro())
      return;
    SourceManager &Sources = PP.getSourceManager();
    StringRef Word = Name.getIdentifierInfo()->getName();
    SourceLocation Where = Sources.getExpansionLoc(Name.getLocation());
    auto Why = [&] {
      return ("it uses " + Word + " at " + placeOf(PP, Name)).str();
    };
    if (Sources.isWrittenInMainFile(Where)) {
      if (!Word.starts_with("__has_") || Word == "__has_include_next" ||
          Word == "__has_embed")
        File.Obstacle = ("a leading directive uses " + Word).str();
    } else if (Word == "__BASE_FILE__") {
      renameMainFile(Sources, File.Source,
                     mainContent(Sources).OrigEntry->getDir());
      File.NamesSource = Why();
    } else if (Word == "__INCLUDE_LEVEL__") {
      File.ObstacleToNesting = Why();
    }
  }

  void InclusionDirective(SourceLocation, const Token &, StringRef Name,
                          bool IsAngled, CharSourceRange, OptionalFileEntryRef,
                          StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    noteLookup(Name, IsAngled);
  }
  void HasInclude(SourceLocation, StringRef Name, bool IsAngled,
                  OptionalFileEntryRef, SrcMgr::CharacteristicKind) override {
    noteLookup(Name, IsAngled);
  }
  void noteLookup(StringRef Name, bool IsAngled) {
    if (!IsAngled && File.Handler && !File.OnEntering &&
        PP.getCurrentFileLexer() == File.MainLexer)
      File.Steps.back().Lookups.push_back(
          File.lookBeside(*File.MainLexer, Name));
  }

  void FileChanged(SourceLocation, FileChangeReason Reason,
                   SrcMgr::CharacteristicKind, FileID) override {
    if (PP.IncludeMacroStack.size() + MostOpenHeaders >=
        Preprocessor::MaxAllowedIncludeStackDepth - 1)
      File.ObstacleToNesting = "its headers are nested too deeply";
    if (Reason == EnterFile && File.OnEntering)
      File.OnEntering();
  }

  Placeholder &File;
  Preprocessor &PP;
};

struct Placeholder::EndHandler : PragmaHandler {
  EndHandler(Placeholder &File, std::function<void()> AtEnd)
      : PragmaHandler(EndPragma), File(File), AtEnd(std::move(AtEnd)) {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer, Token &) override {
    if (!PP.isInPrimaryFile()) {
      File.Obstacle = "a header has the pragma that ends a preamble";
      return;
    }
    PP.DiscardUntilEndOfDirective();
    File.MainLexer = PP.CurLexer.get();
    // Clang compares the packing at the two ends of each header.
    if (File.Compiler.getSema().AlignPackStack.hasValue())
      File.ObstacleToNesting = "a header leaves #pragma pack in effect";
    if (!PP.WarnUnusedMacroLocs.empty())
      File.Obstacle = "it warns of unused macros";
    AtEnd();
  }

  Placeholder &File;
  std::function<void()> AtEnd;
};

Placeholder::Placeholder(CompilerInstance &Compiler, StringRef Folder)
    : Compiler(Compiler) {
  std::string Path = (Folder + PlaceholderName).str();
  Compiler.setVirtualFileSystem(llvm::makeIntrusiveRefCnt<WithPlaceholder>(
      Compiler.getVirtualFileSystemPtr(), Path, endLine()));
  FrontendInputFile &Input = Compiler.getFrontendOpts().Inputs.front();
  Source = Input.getFile();
  Input = {Path, Input.getKind()};
  Compiler.getCodeGenOpts().MainFileName = PlaceholderName;
}

/// An empty file after it takes up what it leaves free.
unsigned Placeholder::reserve(unsigned Size) {
  SourceManager &Sources = Compiler.getSourceManager();
  FileID Rest = Sources.createFileID(llvm::MemoryBufferRef("", "<unused>"));
  Sources.NextLocalOffset += Size;
  Reserved += Size;
  return Rest.getHashValue() - 1;
}

void Placeholder::resize(FileID File, size_t Size) {
  SourceManager &Sources = Compiler.getSourceManager();
  unsigned Index = File.getHashValue();
  SrcMgr::SLocEntry *Entries = Sources.LocalSLocEntryTable.data();
  Sources.LocalLocOffsetTable[Index + 1] = Entries[Index + 1].Offset =
      Entries[Index].Offset + Size + 1;
  clearCaches();
}

void Placeholder::clearCaches() {
  SourceManager &Sources = Compiler.getSourceManager();
  // After a miss, these still narrow the search, so they must agree.
  Sources.LastFileIDLookup = FileID();
  Sources.LastLookupStartOffset = Sources.LastLookupEndOffset = 0;
  Sources.LastLineNoFileIDQuery = FileID();
  Sources.IncludedLocMap.clear();
  Sources.IBTUCache.clear();
  Sources.IBTUCacheOverflow = {};
  Sources.MacroArgsCacheMap.clear();
}

void Placeholder::begin(DependencyCollector *List,
                        std::function<void()> AtEnd) {
  Dependencies = List;
  reserve(LargestSource);
  Preprocessor &PP = Compiler.getPreprocessor();
  PP.addPPCallbacks(std::make_unique<Watch>(*this));
  PP.AddPragmaHandler(Handler = new EndHandler(*this, std::move(AtEnd)));
}

Placeholder::Lookup Placeholder::lookBeside(const Lexer &Includer,
                                            StringRef Name) const {
  StringRef Folder = Includer.getFileEntry()->getDir().getName();
  SmallString<128> Path(Folder);
  llvm::sys::path::append(Path, Name);
  bool IsThere = !llvm::sys::path::is_absolute(Name) &&
                 Compiler.getFileManager().getOptionalFileRef(Path);
  return {Name.str(), IsThere ? Folder.str() : ""};
}

void Placeholder::add(const PreambleStep &More) {
  SourceManager &Sources = Compiler.getSourceManager();
  // Locations then have the order that they would have had in the source.
  Steps.push_back({Sources.local_sloc_entry_size(),
                   Dependencies ? Dependencies->getDependencies().size() : 0});
  for (unsigned Count = 0; Count < MostOpenHeaders; ++Count) {
    Sources.createFileID(llvm::MemoryBufferRef("", "<unused>"));
    reserve(LargestOpenHeader);
  }

  std::string Text = MainLexer->getBuffer().str();
  size_t Start = Text.size();
  for (const std::string &Each : More.Directives) {
    Directives.push_back({Each, unsigned(Text.size()), Steps.size() - 1});
    Text += Each + "\n";
  }
  Text += endLine();
  FileManager &Files = Compiler.getFileManager();
  OptionalDirectoryEntryRef Folder = Files.getOptionalDirectoryRef(More.Folder);
  if (!Folder || Text.size() >= LargestSource) {
    Obstacle = "its directives cannot be read";
    Text.replace(Start, Text.size(), endLine());
  }

  SrcMgr::ContentCache &Content = mainContent(Sources);
  // The tokens of macros point into the old text.
  llvm::BuryPointer(std::move(Content.Buffer));
  Content.setBuffer(llvm::MemoryBuffer::getMemBufferCopy(Text));
  Content.SourceLineCache = {};
  resize(Sources.getMainFileID(), Text.size());
  StringRef Kept = Content.Buffer->getBuffer();
  MainLexer->InitLexer(Kept.begin(), Kept.begin() + Start, Kept.end());
  if (Folder)
    renameMainFile(Sources, PlaceholderName, *Folder);
}

uint64_t Placeholder::size() const {
  return Compiler.getSourceManager().getNextLocalOffset() - Reserved;
}

} // namespace offload
