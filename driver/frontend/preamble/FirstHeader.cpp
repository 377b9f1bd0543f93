// Sizes come from a scan of every #include, without regard to conditions. That
// is rough, but the same for all passes, and far quicker than a preprocessor.

#include "driver/frontend/preamble/FirstHeader.h"
#include "driver/frontend/Frontend.h"
#include "driver/frontend/preamble/LeadingIncludes.h"
#include "driver/frontend/preamble/Stops.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

namespace {

struct ScannedFile;
using ScannedFiles = DenseSet<const ScannedFile *>;

struct ScannedFile {
  std::unique_ptr<MemoryBuffer> Buffer;
  bool IsSystem = false;
  /// Whatever conditions they are under.
  SmallVector<const ScannedFile *> Includes;
  SmallVector<StringRef> Macros;

  StringRef text() const { return Buffer ? Buffer->getBuffer() : ""; }
};

/// A header, as one #include names it.
struct FoundHeader {
  std::string Name, Path;
  const ScannedFile *File = nullptr;
};

class FirstHeaderFinder {
public:
  explicit FirstHeaderFinder(const clang::CompilerInvocation &Options);
  std::string pick(StringRef Source);

private:
  const ScannedFile *scan(StringRef Path, bool IsSystem);
  FoundHeader find(StringRef Spelling, StringRef Includer, bool IsInSystem);
  ScannedFiles closureOf(const ScannedFile *Top) const;
  uint64_t sizeOf(const ScannedFile *Top) const;
  FoundHeader enterLargestInclude(const FoundHeader &Outer, bool IsHeader,
                                  uint64_t LeastSize);
  bool mentionsEarlierMacro(const ScannedFile *Header) const;
  FoundHeader findForOption(StringRef Name) {
    return find('"' + Name.str() + '"', "", /*IsInSystem=*/false);
  }
  std::string nameForOption(const FoundHeader &Header);

  const clang::LangOptions &Language;
  std::multimap<clang::frontend::IncludeDirGroup, StringRef> Folders;
  std::map<sys::fs::UniqueID, ScannedFile> Scanned;
  std::vector<std::pair<std::string, ScannedFile *>> Pending;
  /// What the options include, which comes first anyway.
  ScannedFiles Implicit;
  /// What comes before the header that was entered last.
  SmallVector<const ScannedFile *> EarlierFiles;
  StringSet<> EarlierMacros;
  bool IsFirst = true;
};

} // namespace

namespace scanned = clang::dependency_directives_scan;

FirstHeaderFinder::FirstHeaderFinder(const clang::CompilerInvocation &Options)
    : Language(Options.getLangOpts()) {
  for (const auto &Each : Options.getHeaderSearchOpts().UserEntries)
    Folders.emplace(Each.Group, Each.Path);
  for (const std::string &Each : Options.getPreprocessorOpts().Includes)
    Implicit.insert_range(closureOf(findForOption(Each).File));
}

/// Null if it is not an ordinary file. It also scans all that the file
/// includes.
// NOLINTNEXTLINE(misc-no-recursion): a nested call only adds to Pending.
const ScannedFile *FirstHeaderFinder::scan(StringRef Path, bool IsSystem) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status) || !sys::fs::is_regular_file(Status))
    return nullptr;
  auto [Entry, IsNew] = Scanned.try_emplace(Status.getUniqueID());
  if (!IsNew)
    return &Entry->second;
  Entry->second.IsSystem = IsSystem;
  Pending.emplace_back(Path, &Entry->second);
  if (Pending.size() > 1)
    return &Entry->second;
  for (size_t At = 0; At < Pending.size(); ++At) {
    auto [Name, File] = Pending[At];
    if (auto Read = MemoryBuffer::getFileAsStream(Name))
      File->Buffer = std::move(*Read);
    SmallVector<scanned::Token> Tokens;
    SmallVector<scanned::Directive> Directives;
    if (!File->Buffer || clang::scanSourceForDependencyDirectives(
                             File->text(), Tokens, Directives))
      continue;
    for (const scanned::Directive &Each : Directives) {
      if (Each.Tokens.size() < 3)
        continue;
      StringRef Operand =
          File->text().substr(Each.Tokens[2].Offset, Each.Tokens[2].Length);
      if (Each.Kind == scanned::pp_define || Each.Kind == scanned::pp_undef)
        File->Macros.push_back(Operand);
      else if (Each.Kind == scanned::pp_include)
        File->Includes.push_back(find(Operand, Name, File->IsSystem).File);
    }
  }
  Pending.clear();
  return &Entry->second;
}

// NOLINTNEXTLINE(misc-no-recursion)
FoundHeader FirstHeaderFinder::find(StringRef Spelling, StringRef Includer,
                                    bool IsInSystem) {
  bool IsQuoted = Spelling.starts_with('"');
  if (Spelling.size() < 3 || (!IsQuoted && !Spelling.starts_with('<')))
    return {};
  StringRef Name = Spelling.drop_front().drop_back();
  // NOLINTNEXTLINE(misc-no-recursion)
  auto In = [&](StringRef Folder, bool IsSystem) {
    SmallString<128> Path(sys::path::is_absolute(Name) ? "" : Folder);
    sys::path::append(Path, Name);
    return FoundHeader{Name.str(), Path.str().str(), scan(Path, IsSystem)};
  };
  StringRef Beside = sys::path::parent_path(Includer);
  FoundHeader Found;
  if (IsQuoted)
    Found = In(Beside.empty() ? "." : Beside, IsInSystem);
  for (auto [Group, Folder] : Folders)
    if (!Found.File && (IsQuoted || Group != clang::frontend::Quoted))
      Found = In(Folder, Group > clang::frontend::Angled);
  return Found;
}

/// Without what is implicit.
ScannedFiles FirstHeaderFinder::closureOf(const ScannedFile *Top) const {
  ScannedFiles All;
  for (SmallVector<const ScannedFile *> Next = {Top}; !Next.empty();)
    if (const ScannedFile *Each = Next.pop_back_val();
        Each && !Implicit.contains(Each) && All.insert(Each).second)
      append_range(Next, Each->Includes);
  return All;
}

uint64_t FirstHeaderFinder::sizeOf(const ScannedFile *Top) const {
  uint64_t Bytes = 0;
  for (const ScannedFile *Each : closureOf(Top))
    Bytes += Each->text().size();
  return Bytes;
}

/// Nearly all of \p Bytes.
static uint64_t mostOf(uint64_t Bytes) { return Bytes * 9 / 10; }

/// Finds the first header that \p Outer always includes at its top, and that is
/// about as large as any of those. It notes what comes before that.
FoundHeader FirstHeaderFinder::enterLargestInclude(const FoundHeader &Outer,
                                                   bool IsHeader,
                                                   uint64_t LeastSize) {
  std::vector<LeadingDirective> Directives =
      leadingIncludes(Outer.File->text(), Language, IsHeader).Directives;
  std::vector<FoundHeader> Headers;
  std::vector<uint64_t> Sizes;
  for (const LeadingDirective &Each : Directives) {
    Headers.push_back(find(Each.Header, Outer.Path, /*IsInSystem=*/false));
    Sizes.push_back(Each.isPlainInclude() ? sizeOf(Headers.back().File) : 0);
    LeastSize = std::max(LeastSize, mostOf(Sizes.back()));
  }
  for (auto [Each, Header, Size] : zip(Directives, Headers, Sizes)) {
    if (Size > LeastSize)
      return Header;
    IsFirst = false;
    EarlierFiles.push_back(Header.File);
    if (!Each.Macro.empty())
      EarlierMacros.insert(Each.Macro);
  }
  return {};
}

/// As a header does that a setting configures. The macros of system headers do
/// not count, since those are written to be included in any order.
bool FirstHeaderFinder::mentionsEarlierMacro(const ScannedFile *Header) const {
  ScannedFiles Moved = closureOf(Header);
  StringSet<> Macros = EarlierMacros;
  for (const ScannedFile *Top : EarlierFiles)
    for (const ScannedFile *Each : closureOf(Top))
      if (!Each->IsSystem && !Moved.contains(Each))
        Macros.insert_range(Each->Macros);
  auto IsInName = [](char C) { return clang::isAsciiIdentifierContinue(C); };
  return !Macros.empty() && any_of(Moved, [&](const ScannedFile *Each) {
    for (StringRef Rest = Each->text(); !Rest.empty();) {
      Rest = Rest.drop_until(IsInName);
      StringRef Name = Rest.take_while(IsInName);
      if (Macros.contains(Name))
        return true;
      Rest = Rest.drop_front(Name.size());
    }
    return false;
  });
}

/// A system header is one only if the search path leads to it.
std::string FirstHeaderFinder::nameForOption(const FoundHeader &Header) {
  return findForOption(Header.Name).Path == Header.Path ? Header.Name
         : Header.File->IsSystem                        ? ""
                                                        : Header.Path;
}

std::string FirstHeaderFinder::pick(StringRef Source) {
  // Less would not repay a preamble.
  constexpr uint64_t LeastSize = 64 << 10;
  FoundHeader Outer{"", Source.str(), scan(Source, /*IsSystem=*/false)};
  if (!Outer.File || !Outer.File->Buffer)
    return "";
  FoundHeader Header =
      enterLargestInclude(Outer, /*IsHeader=*/false, LeastSize);
  std::string Picked;
  // A user's header that adds little to one of its includes, as a source's own
  // does, is likely to have fewer users than that.
  for (unsigned Depth = 0; Header.File && Header.File->Buffer; ++Depth) {
    if (leadingIncludes(Header.File->text(), Language, /*IsHeader=*/true)
            .IsIncludedOnce)
      Picked = IsFirst || mentionsEarlierMacro(Header.File)
                   ? ""
                   : nameForOption(Header);
    if (Header.File->IsSystem || Depth == MostOpenHeaders)
      break;
    Header = enterLargestInclude(Header, /*IsHeader=*/true,
                                 mostOf(sizeOf(Header.File)));
  }
  return Picked;
}

std::string headerToIncludeFirst(ArrayRef<std::string> Args) {
  std::unique_ptr<clang::CompilerInvocation> Options = parseOptions(Args);
  return Options ? FirstHeaderFinder(*Options).pick(
                       Options->getFrontendOpts().Inputs.front().getFile())
                 : "";
}

} // namespace offload
